import itertools

import pytest
import shapely

from tapeless.core.bases import outline_in
from tapeless.core.table import Mat
from tapeless.datasets.melees import stand_brigade, stand_melee
from tapeless.datasets.tables import empty_table


def bases_after(stand, seed):
    scene = empty_table(seed, Mat(width_in=60, depth_in=60), realistic=True)
    stand(scene, scene.size / 2)
    models = scene.truth().models
    return models, [shapely.Polygon(outline_in(m.base, m.x_in, m.y_in, m.facing_deg)) for m in models]


@pytest.mark.parametrize("stand", [stand_melee, stand_brigade])
@pytest.mark.parametrize("seed", range(12))
def test_packed_bases_never_overlap(stand, seed):
    models, bases = bases_after(stand, seed)
    assert len(models) >= 2
    assert all((one & other).area < 0.01 * min(one.area, other.area) for one, other in itertools.combinations(bases, 2))


def test_some_brigades_stand_on_a_rampart_and_some_on_the_mat():
    assert {bases_after(stand_brigade, seed)[0][0].z_in > 0.75 for seed in range(12)} == {True, False}
