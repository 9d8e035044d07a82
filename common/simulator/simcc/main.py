#!/usr/bin/env python3
"""The command. `make simcc` links build/bin/simcc to this file."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.dont_write_bytecode = True
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from simcc.build import main

    main()
