import os
import sys

if __name__ == "__main__":
    # `python -m` puts the working folder first, where a file such as numeric.py would be run as ours.
    sys.path.sort(key=lambda folder: folder == os.getcwd())

    from proofs_check.cli import main

    raise SystemExit(main())
