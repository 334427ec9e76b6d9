"""Boards, charts, curves and figures: styled lines and images, with no Textual."""
