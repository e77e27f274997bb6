"""Every platform, by name."""

from autograder.intake.platforms.blackboard import Blackboard
from autograder.intake.platforms.brightspace import Brightspace
from autograder.intake.platforms.canvas import Canvas
from autograder.intake.platforms.folders import Folders
from autograder.intake.platforms.gradescope import Gradescope
from autograder.intake.platforms.moodle import Moodle

FOLDERS = Folders()
# Where two fit a download equally, the first is taken. Canvas's names are the easiest to fit by accident.
PLATFORMS = {
    platform.name: platform for platform in (Gradescope(), Moodle(), Blackboard(), Brightspace(), Canvas(), FOLDERS)
}
