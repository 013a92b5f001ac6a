from commune.core.poker.views.log cimport Log
from commune.core.poker.views.context cimport SeatContext
from commune.core.poker.views.views cimport BetView, DeclareView, DiscardView, PokerView, made_ready, spare_bet_view
