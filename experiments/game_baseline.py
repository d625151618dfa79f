"""What a researcher would write by hand for a game with one guess: a plain CP-SAT model.

CP-SAT looks for symmetry by itself. It gives no proof, and nothing checks its answer.

usage: python experiments/game_baseline.py SECONDS GAME NAME=VALUE ...
"""

import sys
from collections import defaultdict

from ortools.sat.python import cp_model

import synth

WORKERS = 8
"""With fewer, CP-SAT leaves out some of its strategies, however few cores there are."""


def model_of(game: synth.Game) -> cp_model.CpModel:
    model = cp_model.CpModel()
    says = defaultdict(lambda: defaultdict(lambda: model.new_bool_var("")))
    for situation in game.situations():
        ways = []
        for move in game.moves(situation):
            views = [
                [says[sight][answer] for answer in game.answers(situation, sight)]
                for sight in game.sights(situation, move)
            ]
            if len(views) == 1:
                ways += views[0]
                continue
            works = model.new_bool_var("")
            ways.append(works)
            for view in views:
                model.add_bool_or(view).only_enforce_if(works)
        model.add_bool_or(ways)
    for answers in says.values():
        model.add_at_most_one(answers.values())
    return model


def main() -> None:
    seconds, name, *settings = sys.argv[1:]
    pairs = (setting.split("=") for setting in settings)
    game = synth.load_game(name, **{key: int(value) for key, value in pairs})
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = float(seconds)
    solver.parameters.num_workers = WORKERS
    verdicts = {cp_model.OPTIMAL: "possible", cp_model.INFEASIBLE: "impossible"}
    print(verdicts.get(solver.solve(model_of(game)), "unknown"))


if __name__ == "__main__":
    main()
