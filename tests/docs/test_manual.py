"""The manual against the product: its examples, its links, and the options that it names."""

import ast
import doctest
import inspect
import pkgutil
import re
import shlex
import shutil
import subprocess
import tomllib
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path

import pytest
import typer
from markdown_it import MarkdownIt

import sumparts
from sumparts.cli import app

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "examples/README.md"])
CLI = typer.main.get_command(app)
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
FILE_TOOLS = {"cat", "echo", "grep", "head", "printf"}
SHELL, PYTHON = ("sh", "console"), ("python", "pycon")
FRACTION = re.compile(r"-?\d+\.\d+")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def inline(page, kind):
    return [part for token in tokens(page) for part in token.children or [] if part.type == kind]


def blocks(page):
    """Each block's language and text, and whether a comment says that it needs more to run."""
    return [
        (token.info, token.content, before.content.startswith("<!-- needs: "))
        for before, token in pairwise(tokens(page))
        if token.type == "fence"
    ]


def session(language, text):
    """Each line that is typed, with the output that is shown for it."""
    text = text.replace("\\\n", "")
    if language == "sh":
        return [(line, None) for line in text.splitlines() if line.split("#")[0].strip()]
    return [entry.partition("\n")[::2] for entry in re.split(r"^\$ ", text, flags=re.M)[1:]]


def commands(line):
    """The words of each command in a line, less any variables that are set before it."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars="&|;>")
    lexer.whitespace_split = True
    runs = groupby(lexer, lambda word: word in ("&&", "&", "|", ";", ">"))
    return [
        [word for word in words if not re.fullmatch(r"[A-Z_]+=.*", word)]
        for is_operator, words in runs
        if not is_operator
    ]


def options_of(command):
    names = (name for option in command.params for name in option.secondary_opts or option.opts)
    return {name for name in names if name.startswith("-")}


def check_command(words):
    match words:
        case ["sumparts", option] if option.startswith("-"):
            assert option in {*options_of(CLI), "--help"}
        case ["sumparts", name, *arguments] if "--help" not in arguments:
            CLI.commands[name].make_context(name, arguments)
        case ["pip", "install", *arguments]:
            for extras in re.findall(r"\.\[(.*?)]", " ".join(arguments)):
                assert set(extras.split(",")) <= set(EXTRAS)
        case ["python", script, *_] if script.endswith(".py"):
            assert (ROOT / script).is_file()


def check_call(source):
    """Each call of a function of ours must fit its signature."""
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and re.fullmatch(
            r"(sumparts|Model)\.[\w.]+", name := ast.unparse(call.func)
        ):
            function = pkgutil.resolve_name(name.replace("Model.", "sumparts.Model."))
            keywords = dict.fromkeys(keyword.arg for keyword in call.keywords)
            inspect.signature(function).bind_partial(*call.args, **keywords)


def assert_shows(shown, printed, line):
    """Another processor may round the last digit the other way."""
    complaint = f"$ {line}\nprints:\n{printed}"
    assert FRACTION.sub("#", shown).split() == FRACTION.sub("#", printed).split(), complaint
    for ours, real in zip(FRACTION.findall(shown), FRACTION.findall(printed), strict=True):
        assert abs(float(ours) - float(real)) < 1.1 * 0.1 ** len(ours.split(".")[1]), complaint


def run_line(line, call):
    words, *others = commands(line)
    if words[0] == "sumparts" and words[1] != "serve" and not others:
        return call(*words[1:])
    assert words[0] in FILE_TOOLS, f"{line}: put <!-- needs: ... --> before its block"
    done = subprocess.run(line, shell=True, capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout, done.stderr


def run_session(entries, call):
    for (line, shown), (following, status) in pairwise([*entries, ("", "")]):
        if line == "echo $?":
            continue
        code, printed, said = run_line(line, call)
        assert code == (int(status) if following == "echo $?" else 0), f"{line}\n{said}"
        if shown is not None:
            # Some messages hold timings, so the manual shows only those that matter.
            messages = re.findall(r"^sumparts: .*\n", shown, re.M)
            assert set(messages) <= set(said.splitlines(keepends=True)), said
            assert_shows(re.sub(r"(?m)^sumparts: .*\n", "", shown), printed, line)


def run_python(language, text, names):
    if language == "python":
        exec(text, names)
        return
    complaints = []
    test = doctest.DocTestParser().get_doctest(text, names, "example", None, 0)
    doctest.DocTestRunner(verbose=False).run(test, out=complaints.append, clear_globs=False)
    assert not complaints, "".join(complaints)
    names.update(test.globs)


@each_page
def test_examples_print_what_they_show(page, call, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    names = {"sumparts": sumparts}
    for language, text, needs_more in blocks(page):
        assert language in (*SHELL, *PYTHON, "", "json", "xml", "toml", "yaml")
        if language in SHELL and not needs_more:
            run_session(session(language, text), call)
        elif language in PYTHON and not needs_more:
            run_python(language, text, names)


@each_page
def test_commands_and_calls_fit_the_real_ones(page):
    for language, text, _ in blocks(page):
        if language in SHELL:
            for line, _ in session(language, text):
                for words in commands(line):
                    check_command(words)
        elif language in PYTHON:
            check_call(doctest.script_from_examples(text) if language == "pycon" else text)
    for code in (part.content for part in inline(page, "code_inline")):
        if re.match(r"(sumparts|pip|python) [a-z-]", code):
            for words in commands(code):
                check_command(words)
        elif re.fullmatch(r"(sumparts|Model)\.(?!sqlite)[\w.]+(\(.*\))?", code):
            pkgutil.resolve_name(code.split("(")[0].replace("Model.", "sumparts.Model."))
            check_call(code)


@each_page
def test_no_option_is_made_up(page):
    scripts = [*ROOT.glob("benchmarks/**/*.py"), *ROOT.glob("recipes/*.py")]
    real = {"--help"}.union(
        *map(options_of, [CLI, *CLI.commands.values()]),
        *(re.findall(r'"(--[\w-]+)"', script.read_text(encoding="utf-8")) for script in scripts),
    )
    for code in (part.content for part in inline(page, "code_inline")):
        if code.startswith("-") or code.split()[0] in CLI.commands:
            assert set(re.findall(r"(?<!\S)--\w[\w-]*", code)) <= real


def anchors(page):
    titles = (title.content for h, title in pairwise(tokens(page)) if h.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """The file and the anchor of each link within the repository."""
    targets = [part.attrs["href"] for part in inline(page, "link_open")]
    targets += [part.attrs["src"] for part in inline(page, "image")]
    parts = (target.partition("#") for target in targets if "://" not in target)
    return [((page.parent / file).resolve() if file else page, anchor) for file, _, anchor in parts]


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in links(page):
        assert file.exists()
        assert not anchor or anchor in anchors(file), f"{file.name}#{anchor}"


@pytest.mark.parametrize("index", ["README.md", "docs/README.md"])
def test_every_page_is_listed(index):
    listed = {file for file, _ in links(ROOT / index)}
    assert set(ROOT.glob("docs/*.md")) - listed <= {ROOT / index}


@pytest.mark.parametrize("name", ["", *CLI.commands])
def test_help_has_an_example_to_paste(name, call):
    code, printed, _ = call(*name.split(), "--help")
    example = re.search(r"Example: (.*)\n\n", printed)
    assert code == 0
    assert not re.search(r"\w,?\.\.\.$", printed.partition("\n")[2], re.M), "a summary is cut short"
    assert example, "an example must fit on one line of 80 characters"
    assert example[1].startswith(f"sumparts {name}")
    check_command(shlex.split(example[1]))


@pytest.mark.parametrize("name", ["", *CLI.commands])
def test_the_reference_names_every_option(name):
    _, *sections = (ROOT / "docs/reference.md").read_text(encoding="utf-8").split("\n## ")
    own = [text for text in sections if name in text.split("\n")[0].split()]
    shared = [text for text in sections if text.startswith("Shared options")]
    assert own or not name
    named = set(re.findall(r"(?<![\w-])--?\w[\w-]*", "".join(own + shared)))
    assert options_of(CLI.commands.get(name, CLI)) - named == set()


def test_the_api_page_names_everything_that_is_exported():
    text = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert set(sumparts.__all__) <= set(re.findall(r"sumparts\.(\w+)", text))


def test_ci_runs_the_readmes_test_command():
    command = re.search(r"(.*\S) +# test\n", (ROOT / "README.md").read_text(encoding="utf-8"))[1]
    assert command.replace(" && ", "\n") in (ROOT / ".ci/run").read_text()


def test_the_changelog_opens_with_this_version():
    assert re.search(r"## (.*)", (ROOT / "CHANGELOG.md").read_text())[1] == sumparts.__version__
