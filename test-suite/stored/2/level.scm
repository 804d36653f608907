(reprise-level 1)
(entity first wall)
