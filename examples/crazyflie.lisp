; Evolved by: evorover run explore --robot crazyflie
(IFLTE FRONT 0.62
  (IFLTE M0 0 TR (IFLTE BACK LEFT ML TL))
  (PROGN2
    MF
    (IFLTE HEADING 7.88
      (PROGN2 MF (SET0 (SUB LEFT RIGHT)))
      (SET0 (SUB LEFT RIGHT)))))
