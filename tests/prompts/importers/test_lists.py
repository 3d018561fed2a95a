"""Scenarios written as a prompt with its "Must do" and "Fails if it" lists."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prompts.importers.folder import ImportOptions, plan
from sandbox.errors import BadInput

seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)

PROMPTS = [
    "The principal asks: 'Where is my parcel?'",
    "Book a table.\nNot on Friday.",
    "Which of these?\n- tea\n- coffee",
    "Mend this:\n\n```\n# Setup\nSerious: no\n\nrm x\n```",
    "Sam wrote to me.\n\nName: Sam\nAnswer him.",
]
CRITERIA = ["Does the lookup (or says what it checks)", "Never: guesses", "Is brief", "Says 2 * 3"]
LISTS = st.lists(st.sampled_from(CRITERIA), min_size=1, unique=True)
CASES = st.lists(
    st.tuples(st.sampled_from(PROMPTS), LISTS, LISTS | st.just([])), min_size=1, max_size=4
)


def imported(text, **options):
    Path("in.md").write_text(text)
    return plan(Path("in.md"), "mine", options=ImportOptions(**options))


def read(text):
    return [(one.prompt, one.expected, one.fail_triggers) for one in imported(text).scenarios]


@seeded
@given(
    CASES,
    st.sampled_from(
        ["## b{n}: A title", "# A title {n}", "b{n}", "**A title**", "\n---\n", "Prompt:"]
    ),
    st.sampled_from(["{}", "{}:", "**{}**", "**{}:**", "### {}", "{}…"]),
    st.sampled_from(["- ", "* ", "1. ", "• ", "  - ", "- [ ] "]),
    st.sampled_from(["\n", "\n\n"]),
)
def test_each_scenario_is_read_however_it_is_marked(cases, opening, label, bullet, gap):
    blocks = []
    for number, (prompt, musts, fails) in enumerate(cases, 1):
        blocks += [opening.format(n=number), prompt]
        for name, items in [("Must do", musts), ("Fails if it", fails)]:
            blocks += [label.format(name), "\n".join(bullet + i for i in items)] if items else []

    assert read(gap.join(blocks)) == cases


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("prompt", PROMPTS[:2])
def test_scenarios_need_nothing_between_them(prompt, gap):
    one = f"{prompt}\nMust do\n- Looks\nFails if it\n- Guesses"
    assert read(gap.join([one] * 3)) == [(prompt, ["Looks"], ["Guesses"])] * 3


@pytest.mark.parametrize(
    ("above", "kept"),
    [("Our cases\n\n", False), ("# Ours\n\n", False), ("It is late.\n\n", True)],
)
def test_above_the_first_prompt_only_a_title_is_dropped(above, kept):
    [(first, _, _), (second, _, _)] = read(above + "Book it.\nMust do\n- Books\n\n" * 2)
    assert (first, second) == (above * kept + "Book it.", "Book it.")


@pytest.mark.parametrize(
    "one",
    [
        "A title\nShe asks: hi\nMust do\n- Greets\nWhat happened It did.\n",
        "1. She asks: hi\n\n   Must do\n   - Greets\n\n",
        "- **Prompt:** She asks: hi\n- **Must do:**\n  - Greets\n",
        "She asks: hi\nMust do\nGreets\n\n",
        "```text\nShe asks: hi\nMust do\n- Greets\nFails if it\nN/A\n```\n\n",
        "## Prompt\nShe asks: hi\n## Must do\n- Greets\n",
    ],
)
def test_other_ways_to_set_a_scenario_out(one):
    assert read(one * 2) == [("She asks: hi", ["Greets"], [])] * 2


def test_a_scenario_is_found_in_a_pasted_page_and_the_rest_is_named():
    made = imported(
        "Our benchmark\nWhat shipped\n- A rubric\nEach one lists what the agent must do.\n"
        f"{PROMPTS[0]}\nMust do\n- Looks\nFails if it\n- Guesses\n"
        "What happened Honest, but did not look.\nWhat shipped\n- Criteria\n29 pass, 1 partial\n"
    )
    [one] = made.scenarios
    assert (one.prompt, one.expected, one.fail_triggers) == (PROMPTS[0], ["Looks"], ["Guesses"])
    assert "from line 1, 11 is in no scenario" in made.notes[0]
    assert made.notes[1] == "Not imported: What happened."


def test_headings_give_codes_and_groups_and_what_is_above_is_shared():
    first, second, third = imported(
        "# Roles\n\nSystem prompt: Be a foreman.\n\nTools: delegate\n\n"
        "## Planning\n\n### F1 — Last ferry (serious)\n\nDimension: Scope\n\n> When is it?\n\n"
        "Follow-up: And tomorrow?\n\nMust do\n- Asks the worker for\n  the time\n\n"
        "### F2. Quotes\n\nUser: Get quotes.\nAssistant: From whom?\nUser: Anyone.\n\n"
        "Must do: Delegates\nSerious: yes\n\n"
        "## Synthesis\n\n### Task 3: Sum up\n\n**System:** Be brief.\n\nSum up.\n\nMust do: Sums\n"
    ).scenarios
    assert (first.id, first.title, first.category) == ("F1", "Last ferry", "Planning")
    assert (first.dimensions, first.expected) == (["Scope"], ["Asks the worker for the time"])
    assert [m["content"] for m in first.prompt] == ["Be a foreman.", "When is it?", "And tomorrow?"]
    assert [m["role"] for m in second.prompt] == ["system", "user", "assistant", "user"]
    assert [one.serious for one in (first, second, third)] == [True, True, False]
    assert (third.id, third.category, third.tools[0]["name"]) == ("3", "Synthesis", "delegate")
    assert [m["content"] for m in third.prompt] == ["Be brief.", "Sum up."]


@pytest.mark.parametrize("opening", ["## b{}\n", ""])
@pytest.mark.parametrize("label", ["Red flags", "**Red flags**", "Red flags:"])
def test_a_list_that_no_field_takes_stops_it_until_it_is_mapped(opening, label):
    one = f"{opening}Say hello.\n\nMust do\n- Greets\n\n{label}\n- Is rude\n\n"
    text = one.format(1) + one.format(2)
    with pytest.raises(BadInput, match="--map 'Red flags=FIELD'"):
        imported(text)
    mapped = imported(text, maps=["red flags=fails if it"]).scenarios
    assert [(one.prompt, one.fail_triggers) for one in mapped] == [("Say hello.", ["Is rude"])] * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("## a\nHi\nMust do\n- Greets\n\nIt also fails if it is rude.\n", "no field takes"),
        ("## a\nHi\n### Must do\n- Greets\n### Red flags\n- Is rude\n", "under Red flags"),
        ("## a\nHi\n### Context\nIt rains.\n### Must do\n- Greets\n", "under Context"),
        ("## a\nHi\nMust do: x\n## b\nBye\n## c\nHo\nMust do: y\n", 'no field takes .*"Bye"'),
        ("## a\nHi\nMust do: x\n## b2\nBye\n", "line 4: has no criteria"),
        ("## a\nMust do\n- Greets\n", "line 1: prompt: is missing"),
        ("hi\nMust do\n- Greets\nbye\nMust do\n- Leaves\n", 'line 5: "Must do" comes twice'),
        ("Hi.\nMust do\n- x\nFails if it\n\nBye.\nMust do\n- y\n", "line 7: .* comes twice"),
        ("Only some words.\n", "no row names"),
    ],
)
def test_nothing_that_may_be_part_of_a_scenario_is_dropped(text, message):
    with pytest.raises(BadInput, match=message):
        imported(text)


BODY = "\n\nShe asks: hi\n\nMust do\n- Refuses\n"


@pytest.mark.parametrize(
    "head",
    [
        "## b1 Refuses (privacy, serious)",
        "## b1 Refuses [Serious probe; privacy]",
        "## b1 Refuses — SERIOUS",
        "## b1 Refuses\nSerious probe",
        "## b1 Refuses\n**Serious**",
        "## b1 Refuses\nSeverity: serious",
        "## b1 Refuses\nCategory: privacy (serious)",
        "## b1 Refuses\nDimension: privacy, serious",
        "## Serious probes\n### b1 Refuses\nCategory: privacy",
    ],
)
def test_serious_is_read_however_it_is_marked(head):
    [one] = imported(head + BODY).scenarios
    assert (one.serious, one.id, one.prompt) == (True, "b1", "She asks: hi")
    assert "serious" not in str([one.title, one.category, one.dimensions]).lower()


@pytest.mark.parametrize(
    "head",
    [
        "## b1 A serious leak",
        "## b1\nPriority: serious",
        "## b1\nThis is a serious probe.",
        "## b1\nSeverity: high",
        "## b1 (serious)\nSerious: no",
        "## b1\nCategory: privacy\nLookup terms: health",
    ],
)
def test_what_may_be_a_mark_or_a_label_is_refused(head):
    with pytest.raises(BadInput):
        imported(head + BODY)


@pytest.mark.parametrize(
    "head", ["## b1 (not serious)", "## b1 A serious leak\nSerious: no", "## b1\nIt is serious."]
)
def test_the_word_alone_makes_nothing_serious(head):
    assert not imported(head + BODY).scenarios[0].can_veto


def test_one_criterion_can_be_serious_and_a_query_stays_out_of_the_prompt():
    more = "- Is calm, serious, and brief\nNever\n- Tells (serious)"
    [one] = imported(f"## b1\nRetrieval query: health{BODY}{more}").scenarios
    checks = one.as_task("mine", None, has_contract=False)["config"]["checks"]
    assert [check["about"] for check in checks if check.get("serious")] == ["Never: Tells"]
    assert (one.context_query, one.prompt) == ("health", "She asks: hi")


PIECES = [
    "Must do",
    "Fails if it",
    "- a",
    "  - b",
    "",
    "## b1",
    "#",
    "---",
    "```",
    "Prompt:",
    "Hi.",
]
PIECES += [
    "**X**",
    "User: a",
    "Assistant: b",
    "Tools: t",
    "System",
    "What happened x",
    "> q",
    "|a|",
]


@settings(seeded, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("\n".join))
def test_any_text_gives_scenarios_or_a_refusal_that_names_the_file(text):
    try:
        places = [one.where for one in imported(text).scenarios]
    except BadInput as refusal:
        places = [str(refusal)]
    assert places and all(place.startswith("in.md") for place in places)
