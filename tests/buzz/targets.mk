.PHONY: fuzz-buzz

# Fuzzes the compiler and the VM under ASan and UBSan. FUZZ=-max_total_time=600 makes it a long run.
FUZZ ?= -seed=1 -runs=10000
FUZZ_BUZZ = $(BUILD)/fuzz-buzz

fuzz-buzz:
	@tools/install-packages build fuzz
	@mkdir -p $(FUZZ_BUZZ)/corpus
	@cmake -DSYMBOL=buzz_libraries -DFOLDER=$(CURDIR)/src/buzz/library -DOUTPUT=$(FUZZ_BUZZ)/libraries.c \
		"-DFILES=$$(printf ';%s' $(CURDIR)/src/buzz/library/*.bzz | cut -c2-)" -P cmake/WriteEmbedded.cmake
	@cmake -DSYMBOL=builtin_files -DOUTPUT=$(FUZZ_BUZZ)/no_examples.c -P cmake/WriteEmbedded.cmake
	@clang -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GNU_SOURCE -Iinclude -Isrc \
		tests/buzz/fuzz_script.c tests/buzz/network.c src/buzz/*.c $(FUZZ_BUZZ)/*.c \
		$(addprefix src/base/,arena.c bytes.c error.c file.c memory.c number.c suggest.c text.c) \
		-lsleef -lm -o $(FUZZ_BUZZ)/fuzz
	cd $(FUZZ_BUZZ) && ./fuzz $(FUZZ) -max_len=2000 -timeout=20 -verbosity=0 -print_final_stats=1 corpus \
		$(addprefix $(CURDIR)/,tests/buzz/cases tests/buzz/errors tests/buzz/seeds)
