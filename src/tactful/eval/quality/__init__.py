"""The quality of one turn: FED and IXQuisite, reference statistics, and the critic that gives advice."""
