from commune.core.cards.stream cimport Key, Stream

cpdef object seat_random(Key key)
