#!/usr/bin/env perl
# A bot in Perl that plays every variant: commune run -s 'exec:perl steady.pl' -s random
use strict;
use warnings;
use JSON::PP;

$| = 1;    # Flush after each answer, or the arena waits for it in vain.

my $patience = 4;    # It believes a hand's bids until this many moves have been made.

sub doubts {
    my ($view) = @_;
    return !defined $view->{min_bid} || @{ $view->{history} } >= $patience;
}

sub holds_a_pair {
    my ($view) = @_;
    my %seen;
    return scalar grep { $seen{ substr $_, 0, 1 }++ } @{ $view->{hand} };
}

# Each takes a view and gives a move. Poker's `declare` is left to the arena.
my %decide = (
    bid     => sub { doubts($_[0]) ? "challenge" : $_[0]{min_bid} },
    respond => sub { doubts($_[0]) ? "challenge" : "accept" },
    draw    => sub { "discard $_[0]{hand}[0]" },
    claim   => sub { $_[0]{min_bid} },
    bet     => sub {
        my ($view) = @_;
        if (holds_a_pair($view)) {
            return $view->{min_raise_to} && !$view->{round} ? "raise $view->{min_raise_to}" : "call";
        }
        return 4 * $view->{to_call} <= $view->{pot} ? "call" : "fold";
    },
);

while (my $line = <STDIN>) {
    my $message = decode_json($line);
    my $answer  = {};
    if ($message->{type} eq "hello") {
        $patience = $message->{parameters}{patience} // $patience;
        $answer   = {
            protocol  => 1,
            decisions => [sort keys %decide],
            about     => "Bids the least, doubts long auctions and raises with a pair.",
        };
    }
    elsif ($message->{type} eq "decide") {
        $answer = { move => $decide{ $message->{decision} }->($message->{view}) };
    }
    print encode_json($answer), "\n";
}
