.PHONY: test-install

# Installs and links Throng in each way that docs/install.md gives, in scratch folders. Clones are of the last commit.
test-install: package
	@tools/install-packages install
	@BUILD=$(BUILD) PYTHONPATH=tests $(PYTHON) -B tests/install/installs.py -v $(if $(ONLY),-k '$(ONLY)')
