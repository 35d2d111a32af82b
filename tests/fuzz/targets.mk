# `make fuzz` gives each reader a short, seeded run under ASan and UBSan, and `make fuzz-csv` one of them.
# FUZZ=-max_total_time=600 makes the runs long. What a fuzzer finds goes into seeds/READER, and is then tried every time.
READERS = $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ ?= -seed=1 -runs=$(or $(RUNS_$*),1500)
RUNS_buzz = 5000
RUNS_csv = 10000
RUNS_expression = 20000
RUNS_map = 10000
RUNS_viewer = 300
SEEDS_argos = tests/argos/parity
SEEDS_buzz = tests/buzz/cases tests/buzz/errors
SEEDS_scenario = tests/fuzz/files

# The check of pointer arithmetic is off because it objects to NULL + 0, which is how a loop over no items starts.
FUZZ_FLAGS = -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=pointer-overflow -fno-sanitize-recover=all

# $(call instrument,FOLDER,FLAGS)
instrument = tools/install-packages build fuzz && cmake -S tests/fuzz -B $(1) -G Ninja --log-level=WARNING \
	-DCMAKE_C_COMPILER=clang -DCMAKE_C_FLAGS='-O1 -gline-tables-only $(2)'

.PHONY: fuzz fuzzers $(READERS:%=fuzz-%)

fuzz:
	@$(MAKE) --no-print-directory -j $(JOBS) --output-sync $(READERS:%=fuzz-%)

fuzzers:
	@$(call instrument,$(BUILD)/fuzz,$(FUZZ_FLAGS))
	@cmake --build $(BUILD)/fuzz -j $(JOBS)

# Each works in a folder of its own, with a copy of files/. The .git stops the search for an experiment's scripts.
$(READERS:%=fuzz-%): fuzz-%: fuzzers
	@mkdir -p $(BUILD)/fuzz/$*/corpus $(BUILD)/fuzz/$*/.git && cp tests/fuzz/files/* $(BUILD)/fuzz/$*
	cd $(BUILD)/fuzz/$* && ../fuzz_$* $(FUZZ) -max_len=4096 -timeout=30 -verbosity=0 -print_funcs=0 \
		-print_final_stats=1 -close_fd_mask=3 corpus $(abspath $(wildcard tests/fuzz/seeds/$*) $(SEEDS_$*))

# Clang's OpenMP library tells ThreadSanitizer of its barriers, through Archer. GCC's does not.
.PHONY: test-races
test-races:
	@tools/install-packages test
	@$(call instrument,$(BUILD)/races,-fsanitize=thread)
	@cmake --build $(BUILD)/races -j $(JOBS) --target throng
	THRONG=$(BUILD)/races/throng/throng PYTHONPATH=tests THRONG_SIMD=$(if $(filter x86_64,$(shell uname -m)),sse2) \
		OMP_WAIT_POLICY=passive OMP_TOOL_LIBRARIES=$$(clang -print-resource-dir)/../../libarcher.so \
		TSAN_OPTIONS='halt_on_error=1 ignore_noninstrumented_modules=1' $(PYTHON) -B tests/fuzz/races.py
