import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tapeless.calibration.mesh import Mesh


@given(st.integers(1, 70), st.integers(1, 70), st.integers(2, 16))
def test_the_nodes_own_places_spread_to_every_pixels_own(width, height, step):
    mesh = Mesh((width, height), step)
    pixels = np.dstack(np.meshgrid(np.arange(width), np.arange(height)))
    np.testing.assert_allclose(mesh.spread(mesh.nodes_px), pixels, atol=1e-3)
