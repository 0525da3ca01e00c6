"""The options that say how to read a map."""

from pathlib import Path

import evorover
import pytest

DRAWN = Path(__file__).parents[2] / "crates/maps/tests/drawn"


def test_layers_are_a_list_or_one_string():
    for layers in (["A-WALL", "ROOF"], "A-WALL,ROOF"):
        with pytest.raises(evorover.InputError, match="no layer `ROOF`"):
            evorover.Experiment("sweep", map=DRAWN / "flat.dxf", layers=layers)


def test_the_kind_of_image_and_the_height_reach_the_reader():
    page = {"map": DRAWN / "page-margin.png", "resolution": 0.02}
    with pytest.warns(UserWarning, match="OUTSIDE|another free region"):
        evorover.Experiment("sweep", read_as="scan", **page)
    with pytest.raises(evorover.InputError, match="scan, drawing or colours"):
        evorover.Experiment("sweep", read_as="photo", **page)
    with pytest.raises(evorover.InputError, match="height of 9 m"):
        evorover.Experiment("sweep", map=DRAWN / "flat.world", height=9)


def test_an_option_with_no_map_gets_a_warning():
    with pytest.warns(UserWarning, match="`despeckle` has no effect"):
        evorover.Experiment("sweep", despeckle=True)
