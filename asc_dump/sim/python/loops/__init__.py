"""Where a thread is: at which call, and in which iteration of each loop on the way there.

On the device, lanes that skip a warp operation in one iteration do not join the others in their next one. Python does
not say how far a loop has got, so the user's functions are compiled again with a counter in each loop. The counters
are local variables, which makes recursion, generators and exceptions need no care.
"""
