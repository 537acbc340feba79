import pytest

from ratchet.repomap import headers

MIT = """Copyright (c) 2020 Example

Permission is hereby granted, free of charge, to any person obtaining a copy

The above copyright notice and this permission notice shall be included in
all copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND"""
APACHE = """Licensed under the Apache License, Version 2.0 (the "License");
you may not use this file except in compliance with the License.

    http://www.apache.org/licenses/LICENSE-2.0

Unless required by applicable law or agreed to in writing, software
distributed under the License is distributed on an "AS IS" BASIS,"""
BSD = """Redistribution and use in source and binary forms are permitted:

1. Redistributions of source code must retain the above copyright notice.

3. Neither the name of the University may be used to endorse products."""
GPL = """This file is part of Example.

Example is free software: you can redistribute it and/or modify it.

You should have received a copy of the GNU General Public License."""


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", '#!/usr/bin/env python\n# -*- coding: utf-8 -*-\n"""Parses dates. Quickly."""'),
        ("a.py", "# A remark.\nr'''\na\n~~~\n\nParses\ndates.\n'''"),
        ("a.py", "# ruff: noqa\n# pylint: disable=all\n# Author: X\n# a.py -- Parses dates.\n"),
        ("a.py", '"""Parses dates.\nCopyright 2020 Example\n"""'),
        (
            "a.js",
            "/* eslint-disable */\n// @ts-check\n'use strict';\n/**\n * @file Parses dates.\n*/",
        ),
        ("a.ts", '/// <reference types="node" />\n"use client"\n// Parses dates.\n'),
        ("a.rs", "// SPDX-License-Identifier: MIT\n#![allow(\n  x\n)]\n//! Parses [dates](x).\n"),
        ("a.go", "//go:build linux\n// +build linux\n\n// Parses dates.\npackage a\n"),
        ("a.h", "#ifndef A_H\n#define A_H\n/*********\n * Parses dates.\n *********/"),
        ("A.java", "package a;\n\nimport b.C;\n\n/** Parses dates. */\nclass A {}"),
        ("A.cs", "using X;\nnamespace Y\n{\n/// <summary>\n/// Parses dates.\n/// </summary>\n"),
        ("a.php", "<?php\ndeclare(strict_types=1);\n/** Parses dates. */"),
        ("a.rb", "# frozen_string_literal: true\n# encoding: utf-8\n\n# Parses dates.\n"),
        ("a.sh", "#!/bin/sh\n# shellcheck disable=SC1\nset -eu\n# Parses dates.\n"),
        ("bin/a", "#!/usr/bin/env node\n// Parses dates.\n"),
        ("a.hs", "{-# LANGUAGE GADTs #-}\n-- | Parses dates.\n"),
        ("a.sql", "-- ------\n-- Parses dates.\n"),
    ],
)
def test_the_header_is_found_among_pragmas(name, source):
    assert headers.of_source(name, source) == "Parses dates."


@pytest.mark.parametrize("licence", [MIT, APACHE, BSD, GPL], ids=["mit", "apache", "bsd", "gpl"])
@pytest.mark.parametrize(("name", "marker"), [("a.py", "#"), ("a.go", "//"), ("a.lua", "--")])
def test_a_licence_is_no_header(name, marker, licence):
    notice = "".join(f"{marker} {line}\n" for line in licence.split("\n"))
    assert headers.of_source(name, notice + "code\n") == ""
    assert headers.of_source(name, f"{notice}{marker}\n{marker} Parses dates.") == "Parses dates."


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", "import os\n# About the next line.\n"),
        ("a.rs", "/// About this function.\nfn a() {}"),
        ("pgen/__init__.py", '"""The pgen package."""'),
        ("a.rs", "// Unused on Windows.\n#![allow(dead_code)]\n"),
        ("core.rs", "//! Core module.\n//!\n//! # Safety\n//!\n//! Hold the lock first.\n"),
        ("a.h", "/* Authors:\n * A. Name <a@example.invalid>\n *\n * This is BSD licensed. */"),
        ("a.js", "//#region index.ts\n"),
        ("LICENSE", "# Not a script\n"),
    ],
)
def test_what_does_not_describe_the_file_is_no_header(name, source):
    assert headers.of_source(name, source) == ""


def test_a_long_sentence_is_cut_between_words():
    assert headers.of_source("a.py", "# " + "Parse " * 99) == "Parse " * 18 + "Parse…"


def test_a_readme_speaks_through_its_first_prose():
    page = "# Feeds\n\n[![CI](a)](b)\n\n```sh\nnot this line\n```\nTurns [dates](x) to feeds. More."
    assert headers.of_readme(page) == "Turns dates to feeds."
