"""A word's fields. They are compiled because reading them in Python is slow beside parsing."""

cimport cython


cdef class WordFields:
    cdef readonly object sentence
    cdef object values
    cdef Py_ssize_t index

    def __init__(self, sentence, Py_ssize_t index):
        if index < 0:
            raise IndexError(index)
        self.sentence, self.values, self.index = sentence, sentence._values, index

    def __reduce__(self):
        return type(self), (self.sentence, self.index)

    @cython.boundscheck(True)
    cdef object field(self, str name):
        return self.values[name][self.index]

    @property
    def id(self):
        return self.index + 1

    @property
    def form(self):
        return self.field("form")

    @property
    def lemma(self):
        return self.field("lemma")

    @property
    def upos(self):
        return self.field("upos")

    @property
    def xpos(self):
        return self.field("xpos")

    @property
    def feats(self):
        """As CoNLL-U has them: "Number=Sing|Person=3", or "_" for none."""
        return self.field("feats")

    @property
    def head(self):
        """The head's id, or 0 for the root."""
        return self.field("head")

    @property
    def deprel(self):
        return self.field("deprel")

    @property
    def confidence(self):
        """The chance that head and label are both right. Set where the call asked for confidence."""
        return self.field("confidence")

    @property
    def start(self):
        """With `end`, the word's place in the text that it came from."""
        return self.field("start")

    @property
    def end(self):
        return self.field("end")
