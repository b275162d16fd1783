#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Usage: manual-links.py ROOT

Prints each reference to a page of the manual that leads nowhere, and each page that the README
does not list. The references are the links of the pages, and the paths in the rest of the tree.
"""
import re
import sys
from pathlib import Path

CODE_BLOCK = re.compile(r'^```.*?^```', re.MULTILINE | re.DOTALL)
LINK = re.compile(r'\]\((?!https?:)([^)]+)\)')
PATH_OF_PAGE = re.compile(r'Documentation/[\w/-]+\.md(?:#[\w-]+)?')


def prose(page):
    return CODE_BLOCK.sub('', page.read_text())


def anchors(page):
    """The names that GitHub's Markdown gives to the headings."""
    headings = re.findall(r'^#+ (.*)', prose(page), re.MULTILINE)
    return {re.sub(r'[^\w -]', '', heading).lower().replace(' ', '-') for heading in headings}


def check(source, folder, link):
    path, _, anchor = link.partition('#')
    target = folder / path if path else source
    if not target.exists():
        print(f'{source} refers to {link}, which is missing')
    elif anchor and anchor not in anchors(target):
        print(f'{source} refers to {link}, which is no heading')


def main(root):
    pages = sorted(root.glob('Documentation/**/*.md'))
    for page in [*root.glob('*.md'), *pages]:
        for link in LINK.findall(prose(page)):
            check(page, page.parent, link)

    sources = [root / 'MAINTAINERS', root / 'Makefile']
    for folder in 'patches', 'samples', 'scripts', 'tools':
        sources += root.glob(f'{folder}/**/*')
    for source in sources:
        if source.is_file() and not source.is_symlink():
            for path in PATH_OF_PAGE.findall(source.read_text(errors='replace')):
                check(source, root, path)

    listed = LINK.findall(prose(root / 'README.md'))
    for page in pages:
        if page.parent.name != 'man' and str(page.relative_to(root)) not in listed:
            print(f'the README lacks {page}')


if __name__ == '__main__':
    main(Path(sys.argv[1]))
