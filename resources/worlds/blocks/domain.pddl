; Blocks stand on a table or on each other, and one with nothing on it can be moved.
(define (domain blocks)
  (:requirements :strips :typing :equality :negative-preconditions)
  (:types block)
  (:predicates (on ?upper ?lower - block) (on-table ?block - block) (free ?block - block))

  (:action raise
    :parameters (?block ?onto - block)
    :precondition (and (on-table ?block) (free ?block) (free ?onto) (not (= ?block ?onto)))
    :effect (and (on ?block ?onto) (not (on-table ?block)) (not (free ?onto))))

  (:action shift
    :parameters (?block ?onto ?from - block)
    :precondition (and (on ?block ?from) (free ?block) (free ?onto) (not (= ?block ?onto)))
    :effect (and (on ?block ?onto) (free ?from) (not (on ?block ?from)) (not (free ?onto))))

  (:action lower
    :parameters (?block ?from - block)
    :precondition (and (on ?block ?from) (free ?block))
    :effect (and (on-table ?block) (free ?from) (not (on ?block ?from)))))
