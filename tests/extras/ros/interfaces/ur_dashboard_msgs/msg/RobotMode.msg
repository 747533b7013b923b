int8 POWER_OFF=3
int8 IDLE=5
int8 RUNNING=7
int8 mode
