"""From files to a plan. What is stated is final, what is certain is taken, and the rest is asked."""

from dataclasses import replace

from tmcore.corpus.inputs import Inputs
from tmcore.corpus.own_scores import with_direction_questions
from tmcore.corpus.plan import Choices, Plan, safe_tag
from tmcore.corpus.roles.direction import check_languages, choose_languages, offered_languages
from tmcore.corpus.roles.outputs import place_outputs
from tmcore.corpus.roles.splits import place_splits
from tmcore.corpus.roles.survey import survey
from tmcore.corpus.roles.texts import Text
from tmcore.languages import distinct_tags, same_language


def suggest_plan(inputs: Inputs, choices: Choices) -> Plan:
    """Give every file and column a role. Where that is in doubt, follow the best guess and add a question."""
    asked = (choices.source_lang or "").strip(), (choices.target_lang or "").strip()
    declared = inputs.about.get("source_lang", ""), inputs.about.get("target_lang", "")
    known = distinct_tags([*asked, *declared])
    columns = list(filter(None, (choices.source_column, choices.target_column)))
    inputs.expected |= {*known, *columns, *(given.column for given in inputs.given if given.column)}
    draft = survey(inputs, inputs.files, known, choices)
    offered = offered_languages(draft)
    if len(known) < 2 and offered:  # names read differently once the languages are known
        draft = survey(inputs, inputs.files, distinct_tags([*known, *offered]), choices)
    if not any(role.concern == "error" for role in draft.roles):
        inputs.check_columns(columns)

    languages = choose_languages(inputs, draft, *asked, offered)
    # What study.toml names as source and target is so in its own direction.
    is_reversed = (
        all(map(same_language, languages[::-1], declared, strict=True)) and languages[0] != languages[1]
    )
    draft.languages = languages[::-1] if is_reversed else languages
    check_languages(draft, offered)
    place_splits(draft)
    if is_turned := is_reversed != choices.swap:
        draft.languages, draft.roles = draft.languages[::-1], [role.swapped() for role in draft.roles]
        draft.test = {"source": draft.test["target"], "target": draft.test["source"]}
    place_outputs(draft, offered, is_turned)

    source, target = map(safe_tag, draft.languages)
    plan = Plan(source, target, tuple(draft.roles), tuple(dict.fromkeys(draft.questions)), tuple(offered))
    name, description = inputs.name or f"{source}-{target}", inputs.about.get("description", "")
    plan = replace(plan, name=name, description=description, lower_is_better=dict(inputs.lower_is_better))
    return with_direction_questions(inputs, plan)


def suggest_additions(inputs: Inputs, plan: Plan, files: list[str]) -> Plan:
    """Give roles to further files, and leave those of the plan as they are."""
    languages = plan.source_lang, plan.target_lang
    inputs.expected |= set(languages)
    draft = survey(inputs, files, languages, Choices())
    draft.languages, draft.roles = languages, [*plan.roles, *draft.roles]
    for side in draft.test:
        draft.test[side] = [
            Text(inputs, role.file, role.sheet, role.column) for role in plan.used(side, "test")
        ]
    if any(role.split for role in plan.roles):  # otherwise a saved study holds the splits
        place_splits(draft)
    place_outputs(draft, list(languages))
    plan = replace(plan, roles=tuple(draft.roles), questions=(*plan.questions, *draft.questions))
    return with_direction_questions(inputs, plan)
