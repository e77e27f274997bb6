#!/usr/bin/env bash
# Gradescope runs this once, to build the image. The system's python3 stays as it is, and only installs uv.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
# No path may pass through source/: uv copies paths into symlinks, and run_autograder makes source/ private.
root=$(dirname "$source")
version=$(cat "$source/keys/python-version.txt")

if ! python3 -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv libseccomp2
fi
# Everything is installed outside source/ and root's home, so that the unprivileged worker can read it.
umask 022
export UV_PYTHON_INSTALL_DIR="$root/python"
python3 -m venv "$root/uv"
"$root/uv/bin/pip" install --quiet uv

# uv downloads this version unless the image has it. With any other, a correct answer could fail.
if ! python=$("$root/uv/bin/uv" run --no-project --python "$version" python -c 'import sys; print(sys.executable)'); then
  echo "error: the course was built with Python $version, which could not be installed. Upload the zip again to retry." >&2
  exit 1
fi
"$python" "$source/install.py" "$root/venv"
