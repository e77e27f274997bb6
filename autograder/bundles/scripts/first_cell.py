# Set up. Run this first, and again whenever the kernel has restarted.
import os
import subprocess
import sys
import zipfile
from pathlib import Path

homes = [folder for folder in (Path.cwd(), *Path.cwd().parents, Path("/content/course")) if (folder / "keys").is_dir()]
if not homes and "google.colab" in sys.modules:
    from google.colab import files

    print("Choose the zip that your instructor gave you.")
    zipfile.ZipFile(next(iter(files.upload()))).extractall("/content/course")
    homes = [Path("/content/course")]
assert homes, "Open this notebook from inside the unpacked zip."
os.chdir(homes[0] / "PART_FOLDER")
sys.path[:0] = [str(Path.cwd()), str(homes[0])]
installed = subprocess.run([sys.executable, homes[0] / "install.py", "--here"], capture_output=True, text=True)
print(installed.stdout[-2000:], installed.stderr[-2000:] if installed.returncode else "")

from autograder import notebook  # noqa: E402, F401
