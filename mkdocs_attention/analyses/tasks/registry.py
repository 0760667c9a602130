"""Which task a model has, under what a block asks of it."""

from mkdocs_attention.analyses.base import Request
from mkdocs_attention.analyses.tasks.base import Task
from mkdocs_attention.analyses.tasks.classes import HEADLESS, PREDICTIONS, ZERO_SHOT
from mkdocs_attention.analyses.tasks.language import NEXT_TOKEN, OUTPUT
from mkdocs_attention.analyses.tasks.scores import RANKING, REGRESSION, SIMILARITY
from mkdocs_attention.analyses.tasks.spans import ANSWERING, TAGGING, tag_target
from mkdocs_attention.core import tasks
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.targets import Aim, Target

TASKS: dict[str, Task] = {
    tasks.CLASSIFICATION: PREDICTIONS,
    tasks.ZERO_SHOT: ZERO_SHOT,
    tasks.REGRESSION: REGRESSION,
    tasks.RANKING: RANKING,
    tasks.TAGGING: TAGGING,
    tasks.ANSWERING: ANSWERING,
    tasks.SIMILARITY: SIMILARITY,
    tasks.GENERATION: NEXT_TOKEN,
    tasks.TEXT_TO_TEXT: NEXT_TOKEN,
    tasks.BACKBONE: HEADLESS,
}


def task_for(info: ModelInfo, aim: Aim) -> Task:
    task = TASKS[info.task]
    is_asked = aim.generate is not None or aim.output is not None
    writes = is_asked or (info.task == tasks.TEXT_TO_TEXT and aim == Aim())
    return OUTPUT if task is NEXT_TOKEN and writes else task


def predicting(request: Request, info: ModelInfo) -> Request:
    """For the predictions that a request rests on."""
    return Request(task_for(info, request.aim), window=request.window, aim=request.aim)


def target_for(request: Request, case: Case, info: ModelInfo) -> Target:
    if request.tag:
        return tag_target(request.tag, request.aim, case, info)
    return task_for(info, request.aim).target(request.aim, case, info)
