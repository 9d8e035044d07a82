# Builds `program` from the student's SOURCES and the instructor's objects. kit.py runs this in the
# sandbox, in a copy of the course that has no solutions.
.SUFFIXES:
.DELETE_ON_ERROR:
comma := ,
include common/make/toolchain.mk

# The student is shown the warnings that simcc asks for, which point to faults, and none of style.
SIMCC := $(filter-out -Xcompiler=-Wall -Xcompiler=-Wextra -Xcompiler=-Werror,$(SIMCC))
COMPILE += -w

headers := $(filter-out $(SOURCES) %.o %.read %.i %.ii %/tuned,$(wildcard $(FOLDER)/* $(FOLDER)/tuned/*))

program: $(SOURCES:%=%.o)
	@nm -P $^ >>symbols
	@$(LINK) $^ objects/*.o $(call LIBRARIES,$(FOLDER)) -o $@

# On a GPU, these calls go through runner/launches.cpp. The macro makes CUDA 13 compile <<<>>> to
# cudaLaunchKernel, as CUDA 12 does.
OBJCOPY ?= objcopy
lab_flags := -DLAB_NAME='"$(FOLDER)"' -I$(FOLDER)/support \
  $(if $(simulated),,-w -Xcompiler=-D__NV_LEGACY_LAUNCH)
watched := __cudaRegisterFunction=watched_register cudaLaunchKernel=watched_launch \
  cudaLaunchCooperativeKernel=watched_cooperative_launch \
  cudaLaunchKernelExC=watched_configured_launch nvrtcCreateProgram=watched_compile

# Whether nvcc accepts the code. It stops before the assembler and the host's compiler.
cuda_sources := $(filter %.cu,$(SOURCES))
read-by-nvcc: $(cuda_sources:%=%.read)
$(cuda_sources:%=%.read): %.read: % $(headers)
	@$(COMPILE) $(lab_flags) -Xcicc=-O0 --cuda $< -o $@

$(SOURCES:%=%.o): %.o: % $(headers)
	@$(call compile_file,$@)
	@$(if $(simulated),,$(OBJCOPY) $(watched:%=--redefine-sym %) $@)
