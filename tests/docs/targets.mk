.PHONY: test-docs

# Runs the commands in the manual. ONLY=PATTERN chooses pages by name.
test-docs: all
	@tools/install-packages test docs
	@PYTHONPATH=tests $(PYTHON) -B tests/docs/run_pages.py $(BUILD) $(JOBS) '$(ONLY)'
