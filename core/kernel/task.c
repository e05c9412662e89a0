#include "core/kernel/task.h"

void count_wait(Task *task, Time now) {
  Time waited = MAX(now - task->stats.ready_since, 0);
  task->stats.waits++;
  task->stats.waited += waited;
  task->stats.longest_wait = MAX(task->stats.longest_wait, waited);
}

static void link_between(TaskList *list, Task *previous, Task *task, Task *next) {
  task->previous = previous;
  task->next = next;
  if (previous)
    previous->next = task;
  else
    list->first = task;
  if (next)
    next->previous = task;
  else
    list->last = task;
  list->count++;
}

void list_add_first(TaskList *list, Task *task) { link_between(list, NULL, task, list->first); }

void list_add_last(TaskList *list, Task *task) { link_between(list, list->last, task, NULL); }

void list_add_after(TaskList *list, Task *previous, Task *task) {
  link_between(list, previous, task, previous ? previous->next : list->first);
}

void list_remove(TaskList *list, Task *task) {
  if (task->previous)
    task->previous->next = task->next;
  else
    list->first = task->next;
  if (task->next)
    task->next->previous = task->previous;
  else
    list->last = task->previous;
  list->count--;
}
