"""Notebooks as students make them, and a real kernel to run them in."""

import json
import re
from dataclasses import replace

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec
from nbclient import NotebookClient

from autograder.bundles.notebooks import build_notebook
from autograder.course.course import Course
from autograder.course.starter import load_starter


def notebook(*cells, outputs=()):
    """A cell that begins with "md:" is text."""
    written = []
    for cell in cells:
        if cell.startswith("md:"):
            written.append({"cell_type": "markdown", "metadata": {}, "source": cell[3:]})
        else:
            written.append({"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": list(outputs)})
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": written})


def filled_in(bundle, part_name, answers):
    """The bundle's notebook, with the answers typed into its cells."""
    course = Course(bundle)
    starter = load_starter(course, course.parts[part_name])
    [path] = bundle.glob(f"**/{part_name}.ipynb")
    assert path.read_bytes() == build_notebook(course, starter)
    nbformat.validate(nbformat.read(path, 4))
    # The references find their provided files from solutions/, which a student's answer need not.
    answers = {name: re.sub(r".*__file__.*\n", "", answers[name]) for name in starter.skeletons}
    path.write_bytes(build_notebook(course, replace(starter, skeletons=answers)))
    return path


def run_all(path, python, options="", more_cells=()):
    """Run every cell, save the notebook, and return what each printed."""
    opened = nbformat.read(path, 4)
    for cell in opened.cells:
        cell.source = cell.source.replace('notebook.options("")', f'notebook.options("{options}")')
    opened.cells += [
        nbformat.from_dict({"cell_type": "code", "source": source, "metadata": {}}) for source in more_cells
    ]
    manager = AsyncKernelManager(ip="127.0.0.1")
    manager._kernel_spec = KernelSpec(argv=[str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"])
    NotebookClient(opened, manager, timeout=600, resources={"metadata": {"path": path.parent}}).execute(cleanup_kc=True)
    nbformat.write(opened, path)
    return [
        "".join(output.get("text") or output.get("data", {}).get("text/plain", "") for output in cell.outputs)
        for cell in opened.cells
        if cell.cell_type == "code"
    ]
