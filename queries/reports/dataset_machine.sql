-- One row, with this machine's name.
from this_machine
