from strict_message import message

Time = message("Time", sec=int, nanosec=int)
Duration = message("Duration", sec=int, nanosec=int)
