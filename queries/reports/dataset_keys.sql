-- One row per call that this machine ever read of, whether it counts or not.
select key from turn_rows union select key from call_rows
