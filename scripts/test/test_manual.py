"""The manual's links, and the pages that the rest of the repository names."""

import re

from manual_commands import PAGES, ROOT

FOLDERS = ("benchmarks", "config", "docker", "examples", "firmware", "scripts", "soak", "src")
FOLDERS += ("system_tests", "validation")
PACKAGE_PAGES = [path.with_name("README.md") for path in sorted(ROOT.glob("src/*/package.xml"))]


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """Each link within the repository, as a file and an anchor."""
    for link in re.findall(r"\]\((?!https://)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def resolves(file, anchor):
    return file.exists() and (not anchor or anchor in anchors(file))


def test_every_link_and_anchor_resolves():
    pages = [*PAGES, *PACKAGE_PAGES, ROOT / "CHANGELOG.md"]
    assert [(page, link) for page in pages for link in links(page) if not resolves(*link)] == []


def test_each_package_s_readme_lists_its_folders():
    for page in PACKAGE_PAGES:
        inner = page.parent / page.parent.name
        files = (inner if inner.exists() else page.parent).glob("*/*.*")
        folders = {file.parent.name for file in files} - {"__pycache__"}
        assert set(re.findall(r"(?m)^\| `(\w+)/`", prose(page))) == folders, page


def test_every_page_and_picture_is_linked_from_another_page():
    linked = {file for page in PAGES for file, _ in links(page) if file != page}
    assert {*PAGES[1:], *ROOT.glob("docs/images/*")} - linked == set()


def test_every_script_that_the_manual_names_exists():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    named = set(re.findall(r"\b(?:benchmarks|examples|src|validation)/[a-z_/]+\.py", text))
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_every_page_that_another_file_names_exists():
    files = [ROOT / "Makefile", ROOT / "pyproject.toml"]
    files += [file for folder in FOLDERS for file in (ROOT / folder).rglob("*") if file.is_file()]
    named = [
        (file, path.decode(), anchor.decode())
        for file in files
        if "__pycache__" not in file.parts
        for path, anchor in re.findall(rb"(docs/[\w/-]+\.\w+)(?:#([\w-]+))?", file.read_bytes())
    ]
    assert named
    assert [(file, path) for file, path, anchor in named if not resolves(ROOT / path, anchor)] == []
