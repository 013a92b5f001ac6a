from commune.core.poker.views.log cimport Log
from commune.core.poker.views.context cimport SeatContext
from commune.core.poker.views.making cimport bet_view, unpriced_view
from commune.core.poker.views.views cimport BetView, DiscardView, PokerView
