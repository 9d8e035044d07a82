# The targets that check the project itself. A handout lacks this folder.
.PHONY: lint format

define project_help

make test-lessons          hold the lessons' mistakes and figures to the programs
make test-large            run sizes past 2^31, which takes up to 70 GB of memory
make fuzz                  fuzz each file reader for FUZZ_SECONDS=60
make test-mutants          break each lab's kernels in turn: the simulator must notice
make compare-simulator     set the simulator's verdicts, counts and estimates beside a GPU's
make record-conformance    save what a GPU prints for the simulator's conformance suite
make bench-simulator       time the simulator beside plain C++, and PoCL and Oclgrind if installed
make test-platforms        run the simulator's specimens with g++ 11, and on aarch64 under qemu
make lint                  check format and style; `make format` mends the format
endef
more_help += $(project_help)

# The harness is tested with the template.
$(BUILD)/common/template/tests: $(tables) $(call objects,$(call only_tests,$(call sources_in,common/tests/project)))

$(eval $(call python_suite,reports,reports/tools/tests,reports/tools/tests,build/bin/crossover))
$(reports_python_logs): export PYTHONPATH := reports/tools
$(eval $(call python_suite,make,common/tests/project,common/tests,simcc))

# ---- The lessons' mistakes and figures, against the programs: see lesson.py ----

.PHONY: test-lessons before-test-lessons
lessons := $(patsubst %/tests/lesson_test.py,%,$(wildcard $(chosen:%=%/tests/lesson_test.py)))
test-lessons: $(lessons:%=build/lessons/%.log)
	@$(tally) --total $^
before-test-lessons: | .deps/ready
	+@$(on_simulator) $(foreach f,$(lessons),build/simulator/$f/$f) >/dev/null
build/lessons/%.log: before-test-lessons
	@echo "  test the lesson of $*" && mkdir -p $(@D)
	@MAKEFLAGS= PYTHONPATH=common/tests/project $(tally) $*/tests/lesson_test.py $*/tests $(to_log)

define mistakes_rule # $1 is the lab
$(call objects,build/lessons/$1.cu): private lab_flags += -w -I$1 -I$1/support
$(BUILD)/$1/mistakes: $(call objects,build/lessons/$1.cu) \
    $(filter $(call objects,$1/check/% $1/support/%),$($1_objects)) $($1_common) $(command_line)
	$(quiet)$$(LINK) $$^ $$(call LIBRARIES,$1) -o $$(draft) && $$(publish)
endef
$(foreach f,$(lessons),$(eval $(call mistakes_rule,$f)))

# Each *_fuzz.cpp is linked with what it needs of the readers: common/cli/ and its lab's support/.
FUZZ_SECONDS ?= 60
FUZZ_CXX ?= clang++-22
fuzzers := $(wildcard $(chosen:%=%/tests/*_fuzz.cpp) $(if $(LAB),,common/tests/project/*_fuzz.cpp))
fuzz_objects = $(patsubst %,build/fuzz/%.o,$(filter %.cpp,$1))
# g++ 12's own stable_sort calls a function that it has deprecated.
fuzz_flags := -std=c++20 -Wno-deprecated-declarations -g -O1 -fsanitize=address $(includes) -Icommon/simulator/include
readers := $(filter-out %/command_line.cpp %/options.cpp %/unity.cpp common/cli/results%, \
  $(call not_tests,$(wildcard common/cli/*.cpp common/tables/*.cpp))) common/harness/text.cpp
build/fuzz/%.o: % | .deps/ready
	@mkdir -p $(@D) && $(FUZZ_CXX) $(fuzz_flags) -fsanitize=fuzzer-no-link -MMD -MP -c $< -o $@
-include $(shell find build/fuzz -name '*.d' 2>/dev/null)

.PHONY: fuzz
define fuzz_rule # $1 is the source
fuzz: build/fuzz/$(1:.cpp=.log)
build/fuzz/$(1:.cpp=): $(call fuzz_objects,$1 $(readers) $(filter-out %/unity.cpp,$(wildcard $(dir $1)../support/*.cpp)))
	@rm -f $$@.a && ar rcs $$@.a $$(filter-out $$<,$$^)
	@$(FUZZ_CXX) -fsanitize=fuzzer,address $$< $$@.a -o $$@
build/fuzz/$(1:.cpp=.log): build/fuzz/$(1:.cpp=) always
	@$$< -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$$<- > $$@ 2>&1 || { tail -n 40 $$@; exit 1; }
	@echo "  fuzz $1: $$$$(tail -n 1 $$@)"
endef
$(foreach f,$(fuzzers),$(eval $(call fuzz_rule,$f)))

# ---- The simulator's own tests ----

$(eval $(call python_suite,simulator,common/simulator/tests,common/simulator,simcc))

.PHONY: test-mutants test-barriers compare-simulator record-conformance bench-simulator test-platforms
simulator_tool := PYTHONPATH=common/simulator python3 -B -m
test-mutants test-barriers: | .deps/ready
	+@$(on_simulator) $(notdir $(chosen)) >/dev/null
	@$(simulator_tool) tests.mutants $(if $(filter test-barriers,$@),--only=barrier) $(chosen)

compare-simulator: real-gpu simcc $(foreach f,$(chosen),$(BUILD)/$f/$(notdir $f))
	+@$(on_simulator) $(foreach f,$(chosen),build/simulator/$f/$(notdir $f))
	@$(simulator_tool) tests.compare $(ARCH) $(or $(PARTS),times$(comma)counts$(comma)verdicts) $(chosen)

record-conformance: real-gpu
	@$(simulator_tool) tests.record $(ARCH)

bench-simulator: simcc
	@python3 -B common/simulator/tests/benchmark/speed.py build/bin/simcc

COMPILERS ?= g++-11 aarch64-linux-gnu-g++
test-platforms:
	@$(simulator_tool) tests.platforms $(COMPILERS)

# Sizes past 2^31, which take up to 70 GB of memory and minutes, so one lab at a time.
.PHONY: test-large
test-large: $(chosen:%=$(BUILD)/%/tests)
	@for suite in $^; do echo "== $$suite"; $$suite --no-skip --test-suite=large || exit; done

lint format: | .deps/ready
	@sh common/tests/project/lint.sh $@ $(toolkit)
