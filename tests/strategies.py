from hypothesis import strategies as st


@st.composite
def any_trees(draw, most=12):
    order = draw(st.permutations(range(1, draw(st.integers(1, most)) + 1)))
    heads = {order[0]: 0} | {word: draw(st.sampled_from(order[:place])) for place, word in enumerate(order) if place}
    return [heads[word] for word in sorted(heads)]


@st.composite
def projective_trees(draw, most=12):
    heads = [0] * draw(st.integers(1, most))

    def fill(start, end, head, single):
        while start < end:
            stop = end if single else draw(st.integers(start + 1, end))
            top = draw(st.integers(start, stop - 1))
            heads[top] = head
            fill(start, top, top + 1, False)
            fill(top + 1, stop, top + 1, False)
            start = stop

    fill(0, len(heads), 0, True)
    return heads
