"""The loops of training that numpy would run in many slow passes."""

from libc.math cimport fabsf, sqrtf
from libc.stdint cimport int32_t

import numpy as np


cdef int check_rows(const int32_t[:, :] rows, Py_ssize_t count) except -1:
    cdef Py_ssize_t i, j
    for i in range(rows.shape[0]):
        for j in range(rows.shape[1]):
            if not 0 <= rows[i, j] < count:
                raise IndexError(rows[i, j])
    return 0


cdef inline void add(float* total, const float* row, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t c
    for c in range(width):
        total[c] += row[c]


def sum_rows(const float[:, ::1] table not None, const int32_t[:, :] rows not None):
    """table[rows].sum(axis=1)"""
    check_rows(rows, table.shape[0])
    sums = np.zeros((rows.shape[0], table.shape[1]), np.float32)
    cdef float[:, ::1] view = sums
    cdef Py_ssize_t i, j
    for i in range(rows.shape[0]):
        for j in range(rows.shape[1]):
            add(&view[i, 0], &table[rows[i, j], 0], table.shape[1])
    return sums


def spread_rows(float[:, ::1] d_table not None, const int32_t[:, :] rows not None, const float[:, ::1] d_sums not None):
    """The backward pass of sum_rows, over as many columns as d_sums has."""
    check_rows(rows, d_table.shape[0])
    if d_sums.shape[0] != rows.shape[0] or d_sums.shape[1] > d_table.shape[1]:
        raise ValueError("the gradient does not fit the rows")
    cdef Py_ssize_t i, j
    for i in range(rows.shape[0]):
        for j in range(rows.shape[1]):
            add(&d_table[rows[i, j], 0], &d_sums[i, 0], d_sums.shape[1])


def adagrad(
    float[:, ::1] weights not None, float[:, ::1] squares not None, const int32_t[::1] rows not None,
    const float[:, ::1] gradient not None, float rate, float l2,
):
    """Update the given rows of the weights, which the gradient's rows stand for."""
    check_rows(rows[:, None], min(weights.shape[0], squares.shape[0]))
    cdef Py_ssize_t i, c, width = weights.shape[1]
    if gradient.shape[0] != rows.shape[0] or gradient.shape[1] != width or squares.shape[1] != width:
        raise ValueError("the gradient does not fit the weights")
    cdef float* weight
    cdef float* square
    cdef const float* given
    cdef float slope
    for i in range(rows.shape[0]):
        weight, square, given = &weights[rows[i], 0], &squares[rows[i], 0], &gradient[i, 0]
        for c in range(width):
            slope = given[c] + l2 * weight[c]
            square[c] += slope * slope
            weight[c] -= rate * slope / sqrtf(square[c])


cdef float HALF = 0.5, ONE = 1


cdef inline float gate(float x) noexcept nogil:
    return HALF + HALF * x / (ONE + fabsf(x))


cdef inline float gate_slope(float x) noexcept nogil:
    return HALF / ((ONE + fabsf(x)) * (ONE + fabsf(x)))


cdef extern from *:
    ctypedef float* unshared "float *__restrict"
    ctypedef const float* unshared_input "const float *__restrict"


cdef void remember(
    unshared_input news, Py_ssize_t width, unshared_input before, unshared memory, unshared out, Py_ssize_t count
) noexcept nogil:
    cdef Py_ssize_t c
    for c in range(count):
        memory[c] = news[c] + gate(news[width + c]) * (before[c] - news[c])
        out[c] = gate(news[2 * width + c]) * memory[c]


cdef void backprop_remember(
    unshared_input news, Py_ssize_t width, unshared_input before, unshared_input memory, unshared_input d_out,
    unshared d_memory, unshared d_news, unshared d_keep, unshared d_show, Py_ssize_t count,
) noexcept nogil:
    cdef Py_ssize_t c
    cdef float total, keep
    for c in range(count):
        total, keep = d_memory[c] + d_out[c] * gate(news[2 * width + c]), gate(news[width + c])
        d_news[c] = total * (ONE - keep)
        d_keep[c] = total * (before[c] - news[c]) * gate_slope(news[width + c])
        d_show[c] = d_out[c] * memory[c] * gate_slope(news[2 * width + c])
        d_memory[c] = total * keep


def scan(const float[:, ::1] gates not None, const int32_t[::1] lengths not None):
    """A gated recurrence through each sentence: half the channels run forwards, and half backwards.

    Returns the output and a function for the backward pass.
    """
    cdef Py_ssize_t words = gates.shape[0], width = gates.shape[1] // 3
    sizes = np.asarray(lengths)
    if sizes.sum() != words or sizes.min() < 1 or width % 2 or gates.shape[1] != 3 * width:
        raise ValueError("the lengths do not fit the words")
    # For each direction, the word before each word; the memories' extra row of zeros starts a sentence.
    links = np.array([np.arange(words) - 1, np.arange(words) + 1], np.int32)
    links[0, sizes.cumsum() - sizes] = links[1, sizes.cumsum() - 1] = words
    output = np.empty((words, width), np.float32)
    cdef const int32_t[:, ::1] before = links
    cdef float[:, ::1] out = output, memory = np.zeros((words + 1, width), np.float32)
    cdef Py_ssize_t half = width // 2, side, step, i, at
    for side in range(2):
        for step in range(words):
            i, at = words - 1 - step if side else step, side * half
            remember(&gates[i, at], width, &memory[before[side, i], at], &memory[i, at], &out[i, at], half)

    def backprop(const float[:, ::1] d_out not None):
        if d_out.shape[0] != words or d_out.shape[1] != width:
            raise ValueError("the gradient does not fit the output")
        d_gates = np.empty((words, 3 * width), np.float32)
        cdef float[:, ::1] d = d_gates
        cdef float[::1] d_memory = np.zeros(half, np.float32)
        cdef Py_ssize_t side, step, i, at
        for side in range(2):
            for step in range(words):
                i, at = step if side else words - 1 - step, side * half
                backprop_remember(
                    &gates[i, at], width, &memory[before[side, i], at], &memory[i, at], &d_out[i, at], &d_memory[0],
                    &d[i, at], &d[i, width + at], &d[i, 2 * width + at], half,
                )
                if before[side, i] == words:
                    d_memory[:] = 0
        return d_gates

    return output, backprop
