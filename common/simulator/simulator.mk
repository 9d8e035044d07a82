# Builds the simulator's runtime, and build/bin/simcc with what it needs in build/lib/simcc/.
.PHONY: simcc
simulator_home := build/lib/simcc
runtime := $(simulator_home)/runtime.o
runtime_sources := $(wildcard $(addprefix common/simulator/,*.h */*.h */*/*.h simcc/runtime.py \
  $(addsuffix /*.cpp,runtime observers profile libraries)))
$(runtime): $(runtime_sources)
	@echo "  compile the simulator's runtime"
	$(quiet)PYTHONPATH=common/simulator python3 -B -m simcc.runtime $@ build/runtime $(CXX) $(if $(WERROR),-Werror)

# Thrust is the toolkit's, which since CUDA 13 keeps it in cccl/, or else Debian's. It needs libcu++
# since its version 2. The labs need neither, so a machine may go without.
for_simcc := .deps/simcc/usr/include
fetch_for_simcc = flock .deps sh common/make/fetch_headers.sh .deps/simcc $1 $(CXX) -isystem $(for_simcc)
toolkit_headers = $(if $(nvcc_path),$(dir $(realpath $(nvcc_path)))../include)
toolkit_thrust = $(firstword $(wildcard $(toolkit_headers:%=%/cccl/thrust) $(toolkit_headers:%=%/thrust)))
copy_thrust = mkdir -p $(for_simcc) && cp -rL $(wildcard $(addprefix $(dir $(toolkit_thrust)),thrust cuda nv)) $(for_simcc)
fetch_thrust = $(call fetch_for_simcc,thrust/version.h:libthrust-dev) \
  && { ! grep -rqs '<cuda/std/type_traits>' $(for_simcc)/thrust/detail/type_traits.h \
    || $(call fetch_for_simcc,cuda/std/type_traits:libcu++-dev); }
.deps/simcc/ready: | .deps/ready
	@{ $(if $(toolkit_thrust),$(copy_thrust),$(fetch_thrust)); } && touch $@ || echo "simcc is built without Thrust."

simcc: $(runtime) .deps/simcc/ready
	@mkdir -p build/bin $(simulator_home)/simulator $(simulator_home)/fetched
	@cp -ru $(addprefix common/simulator/,simcc include absent) $(simulator_home)/simulator
	@for f in $(addprefix $(for_simcc)/,thrust cuda nv); do [ ! -d $$f ] || cp -ru $$f $(simulator_home)/fetched; done
	@chmod +x $(simulator_home)/simulator/simcc/main.py # a handout or a zip keeps no modes
	@ln -sf ../lib/simcc/simulator/simcc/main.py build/bin/simcc
	@echo "Run it with: build/bin/simcc FILE.cu -run"
