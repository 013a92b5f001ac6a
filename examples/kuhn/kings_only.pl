#!/usr/bin/env perl
# Bets or calls with the king, and else passes: commune run -v kuhn -s 'exec:perl kings_only.pl'
use strict;
use warnings;
use JSON::PP;

$| = 1;    # Flush after each answer.

while (my $line = <STDIN>) {
    my $message = decode_json($line);
    my $answer  = {};
    if ($message->{type} eq "hello") {
        $answer = { protocol => 1, decisions => ["pass_or_bet"] };
    }
    elsif ($message->{type} eq "decide") {
        $answer = { move => $message->{view}{card} eq "Ks" ? "bet" : "pass" };
    }
    print encode_json($answer), "\n";
}
