"""Runs browser.js, which drives the page in headless Chromium."""

import os
import subprocess
import sys
from pathlib import Path

from support.program import THRONG

sys.exit(subprocess.call(["node", Path(__file__).with_name("browser.js")], env={**os.environ, "THRONG": THRONG}))
