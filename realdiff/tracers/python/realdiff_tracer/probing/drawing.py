"""Draws values with Hypothesis, from type hints and from the user's strategies. Only the base does this."""

import collections.abc
import decimal
import sys
import typing
from typing import Any

from ..scope import Scope
from .constructions import listen
from .hints import Recipe, fixed, restricted
from .hooks import Hooks
from .recipes import Recipes

# A strategy is all that is known of its parameter, where a hint's values are varied afterwards.
_FROM_A_HINT, _FROM_A_STRATEGY = 40, 400


class Drawer:
    """Made in a child, so that Hypothesis is not loaded where the calls are made."""

    def __init__(self, library: str, scope: Scope, hooks: Hooks, seed: int) -> None:
        sys.path.append(library)
        import hypothesis
        from hypothesis import strategies

        self._hypothesis, self._st, self._hooks, self._seed = hypothesis, strategies, hooks, seed
        self._own = hooks.strategies(strategies)
        self._recipes = Recipes(scope, self._own)
        self._drawn: dict[str, list[Recipe]] = {}
        for kind, strategy in (self._ordinary_values() | self._own).items():
            if not isinstance(kind, str):
                strategies.register_type_strategy(kind, strategy)
        listen(scope, self._recipes)

    def _ordinary_values(self) -> dict[Any, Any]:
        """Huge numbers only run into the time limit, and few functions are meant for NaN."""
        st = self._st
        whole = st.integers(-10, 20) | st.integers(-2_000, 20_000)
        return {
            int: whole,
            float: whole.map(float) | whole.map(lambda number: number / 8) | whole.map(lambda number: number / 100),
            decimal.Decimal: whole.map(lambda number: decimal.Decimal(number).scaleb(-2)),
            str: st.text("abAB01 ,.-_/", max_size=8) | st.text(st.characters(codec="utf-8"), max_size=8),
        }

    def draw(self, names: list[str], hint: Any) -> dict[str, Any]:
        """`names` are those under which the user may have given this parameter a strategy."""
        if own := next((name for name in names if name in self._own), None):
            recipes = list(map(fixed, self._sample(self._own[own], _FROM_A_STRATEGY, own)))
            return {"recipes": recipes, "is_closed": True}
        if hint is None or typing.get_origin(hint) is collections.abc.Callable:
            return {"recipes": []}
        is_own = any(hint is kind for kind in self._own)
        if repr(hint) not in self._drawn:
            count, blamed = (_FROM_A_STRATEGY, repr(hint)) if is_own else (_FROM_A_HINT, "")
            recipes = self._sample(self._st.deferred(lambda: self._st.from_type(hint)), count, blamed)
            self._drawn[repr(hint)] = [restricted(recipe, hint, self._own) for recipe in recipes]
        return {"recipes": self._drawn[repr(hint)], "is_closed": is_own}

    def _sample(self, strategy: Any, count: int, own_name: str) -> list[Recipe]:
        hypothesis, recipes = self._hypothesis, []
        errors: list[Exception] = []

        def take(data: Any) -> None:
            try:
                value = data.draw(strategy)
            except hypothesis.errors.UnsatisfiedAssumption:
                raise
            except Exception as error:  # A constructor may well refuse what its hints allow.
                errors.append(error)
            else:
                recipes.append(self._recipes.of(value))

        settings = hypothesis.settings(
            max_examples=count,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        try:
            hypothesis.seed(self._seed)(settings(hypothesis.given(self._st.data())(take)))()
        except Exception as error:
            errors.append(error)
        if own_name and not any(recipes):
            cause = errors[0] if errors else ValueError("its values cannot be written as constructor calls")
            raise self._hooks.failure(cause, f"the strategy for {own_name}")
        return list(filter(None, recipes))
