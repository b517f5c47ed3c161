"""Cues to the lemma of a form that has several: 's is "have" before "been", and "be" before "eating"."""

cimport cython

from ._lexicon cimport Text, text_hash, write_plain
from ..base._strings cimport mix
from ..base._unicode cimport NORMALISED_ROOM, to_lower
from ._attributes cimport check_batch

from zlib import crc32

import numpy as np

CUES = ("next word", "label and head's features", "previous word and head's tag", "head's tag", "features")


def label_codes(labels):
    """Numbers that stay the same when fine-tuning adds labels."""
    return np.array([crc32(label.encode()) for label in labels], np.uint32)


cdef uint64_t spelling(Strings forms, int index) noexcept nogil:
    cdef uint32_t letters[NORMALISED_ROOM]
    cdef Text form = Text(forms.chars + forms.span[index].start, forms.span[index].end - forms.span[index].start)
    cdef int i, length = write_plain(form, letters)
    for i in range(length):
        letters[i] = to_lower(letters[i])
    return text_hash(Text(&letters[0], length))


@cython.final
cdef class Surroundings:
    def __init__(
        self, Strings forms not None, const int32_t[::1] bounds not None, const int32_t[:] tags not None,
        const int32_t[:] fine_tags not None, const int32_t[:] features not None, const int32_t[:] heads not None,
        const int32_t[:] labels not None, const uint32_t[::1] label_codes not None,
    ):
        """Each column has a number for each word, or zeros where the model does not predict it."""
        check_batch(forms, bounds, None)
        if {tags.shape[0], fine_tags.shape[0], features.shape[0], heads.shape[0], labels.shape[0]} != {forms.count}:
            raise ValueError("the tags do not fit the words")
        self.forms, self.bounds, self.tags, self.fine_tags, self.features = forms, bounds, tags, fine_tags, features
        self.heads, self.labels, self.label_codes = heads, labels, label_codes

    cdef uint64_t cue(self, int kind, int index, int start, int end) noexcept nogil:
        cdef int head = start + self.heads[index] - 1, label = self.labels[index]
        cdef bint has_head = start <= head < end
        cdef uint64_t first = 0, second = 0
        if kind == FEATURES:
            first = self.features[index]
        elif kind == NEXT_WORD:
            first = spelling(self.forms, index + 1) if index + 1 < end else 0
        elif kind == LABEL_AND_HEAD_FEATURES:
            first = self.label_codes[label] if 0 <= label < self.label_codes.shape[0] else 0
            second = self.features[head] + 1 if has_head else 0
        else:
            first = spelling(self.forms, index - 1) if kind == PREVIOUS_WORD_AND_HEAD_TAG and index > start else 0
            second = self.fine_tags[head] + 1 if has_head else 0
        return mix(mix(mix(1, kind + 2), first), second)

    def cues(self):
        """Every cue of every word."""
        result = np.empty((self.forms.count, CUE_COUNT), np.uint64)
        cdef uint64_t[:, ::1] view = result
        cdef int sentence, index, kind
        for sentence in range(self.bounds.shape[0] - 1):
            for index in range(self.bounds[sentence], self.bounds[sentence + 1]):
                for kind in range(CUE_COUNT):
                    view[index, kind] = self.cue(kind, index, self.bounds[sentence], self.bounds[sentence + 1])
        return result
