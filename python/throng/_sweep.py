"""Sweeps, whose table comes back as a DataFrame."""

import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._laboratory import require_laboratory, require_pandas
from ._messages import RunError, ScenarioError
from ._options import PathLike, Window, count_or_zero, options_for, packed_whole, packed_window
from ._scenario import Source, load, naming_keys, to_yaml

if TYPE_CHECKING:
    import pandas

Columns = dict[str, list[Any]]


def varied_columns(vary: Mapping[str, Iterable[Any]]) -> Columns:
    columns = {}
    for path, values in vary.items():
        if isinstance(values, (str, Mapping)) or not isinstance(values, Iterable):
            raise TypeError(f"`vary` takes a list of values for `{path}`, not {values!r}")
        columns[path] = list(values)
        if not columns[path]:
            raise ScenarioError(f"`vary` has no values for `{path}`")
    return columns


def point_columns(points: "Iterable[Mapping[str, Any]] | pandas.DataFrame") -> Columns:
    rows = list(points.to_dict("records") if hasattr(points, "to_dict") else points)
    if not all(isinstance(row, Mapping) for row in rows):
        raise TypeError("`points` is a DataFrame, or a list of dicts from paths to values")
    if not rows or not rows[0]:
        raise ScenarioError("`points` is empty")
    for number, row in enumerate(rows):
        if row.keys() != rows[0].keys():
            raise ScenarioError(f"only one of points 0 and {number} has `{min(row.keys() ^ rows[0].keys())}`")
        for path, value in row.items():
            if to_yaml(value) == "nan":
                raise ScenarioError(f"point {number} has no value for `{path}`")
    return {path: [row[path] for row in rows] for path in rows[0]}


def read_runs(path: Path, columns: Columns) -> "pandas.DataFrame":
    """Varied values that are no numbers come back as they were given, and not as YAML."""
    given = {name: {to_yaml(value): value for value in values} for name, values in columns.items()}
    others = [name for name, values in given.items() if not all(text[0] in "-0123456789" for text in values)]
    read = partial(require_pandas("a sweep gives").read_csv, path, keep_default_na=False, na_values=[""])
    table = read(dtype=dict.fromkeys(["digest", "error", *others], str))
    # Before 3.1, pandas can misread a float's last digit, and 3.1 deprecates the option that prevents this.
    texts = read(dtype=str)
    for name in table.select_dtypes("floating"):
        table[name] = texts[name].astype(float)
    for name in table.columns.intersection(others):
        table[name] = [given[name].get(text, text) for text in table[name]]
    return table


def sweep(scenario: Source, vary: Mapping[str, Iterable[Any]] | None = None, *,
          points: "Iterable[Mapping[str, Any]] | pandas.DataFrame | None" = None, seeds: int | None = None,
          seed: int | None = None, window: "Window | None" = None, every: int | None = None,
          out: "PathLike | None" = None, force: bool = False, curves: Sequence[str] = (), record: bool = False,
          steps: int | None = None, agents: int | None = None, set: Mapping[str, Any] | None = None,
          threads: int | None = None, include: "Iterable[PathLike]" = (), script: "PathLike | None" = None,
          allow_io: bool = False) -> "pandas.DataFrame":
    """Runs each of `points` with every combination of the values in `vary`, and with every seed, on all threads.

    It gives the table of `runs.csv`: a row for each run, by point and then by seed. The keywords do what the flags of
    `throng sweep` do. With `out` the sweep's directory is kept, and after Ctrl-C the same call goes on with it.
    """
    require_laboratory("a sweep")
    require_pandas("a sweep gives")  # before the work, and not after it
    if out is None and (curves or record):
        raise ScenarioError("`curves` and `record` write files, so they need `out`")
    varied = varied_columns(vary or {})
    chosen = {} if points is None else point_columns(points)
    options = options_for(threads, allow_io)
    with tempfile.TemporaryDirectory(prefix="throng-") as scratch, naming_keys(scenario):
        loaded = load(scenario, options, seed=seed, steps=steps, set=set, include=include, script=script)
        folder = Path(scratch if out is None else out)
        loaded.sweep(os.fsencode(folder),
                     tuple(f"{path}={','.join(map(to_yaml, values))}" for path, values in varied.items()),
                     tuple(chosen), tuple(to_yaml(value) for row in zip(*chosen.values()) for value in row),
                     count_or_zero("seeds", seeds), packed_whole("seed", seed), count_or_zero("agents", agents),
                     packed_window(window), (curves,) if isinstance(curves, str) else tuple(curves),
                     count_or_zero("every", every), record, force, options)
        table = read_runs(folder / "runs.csv", chosen | varied)
    if (table["status"] == "failed").all():
        raise RunError(f"every run failed; the first: {table['error'].iloc[0]}")
    return table
