.PHONY: test-firefox

# Plays an exported replay in Firefox, which needs a display for WebGL, and leaves a picture of the page.
test-firefox: all
	@tools/install-packages firefox
	@command -v node >/dev/null || tools/install-packages node
	@THRONG=$(BUILD)/throng xvfb-run -a node --experimental-websocket tests/view/firefox.js $(BUILD)/firefox.png \
		$(or $(SCENARIO),muster --steps 2000 --every 40)
