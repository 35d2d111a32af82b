.PHONY: reference

# The page that tests/cli/test_help.py holds against the program.
reference: all
	$(BUILD)/throng help --markdown >docs/reference.md
