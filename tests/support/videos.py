"""Video files whose headers say more than OpenCV can write."""

from fractions import Fraction

import av


def filmed(path, pictures, seconds_each=0.1, codec="mpeg4", pixel_shape=1, turn=None, sound_s=0, **options):
    """`turn` is degrees counter-clockwise, and then whether to mirror it. Every fifth picture is a key frame."""
    with av.open(str(path), "w", options=options) as file:
        stream = file.add_stream(codec, 1 / Fraction(seconds_each).limit_denominator(100), {"qmax": "3", "g": "5"})
        stream.height, stream.width = pictures[0].shape[:2]
        stream.pix_fmt = {"mjpeg": "yuvj420p", "ffv1": "bgr0"}.get(codec, "yuv420p")
        stream.codec_context.sample_aspect_ratio = Fraction(pixel_shape)
        if turn:
            stream.set_display_rotation(*turn)
        if sound_s:
            sound = file.add_stream("aac", 8000)
            silence = av.AudioFrame("fltp", "stereo", 8000 * sound_s)
            silence.sample_rate, silence.pts = 8000, 0
            for plane in silence.planes:
                plane.update(bytes(plane.buffer_size))
            file.mux([*sound.encode(silence), *sound.encode()])
        for pixels in [*pictures, None]:
            for packet in stream.encode(None if pixels is None else av.VideoFrame.from_ndarray(pixels, "rgb24")):
                packet.duration = 1
                file.mux(packet)
    return path
