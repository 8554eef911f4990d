"""A lab's own inference, for `tomcom demo --without inference --domain 7`.

    ROS_DOMAIN_ID=7 python examples/inference_node.py

Its model is a toy: she doubts each fixed aspect until a hint has told her of it.
"""

import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from tomcom_msgs.msg import AspectBelief, Belief, Evidence, Run
from tomcom_tasks import parse_task

LATCHED = QoSProfile(depth=1000, durability=DurabilityPolicy.TRANSIENT_LOCAL)  # and reliable


class MyInference(Node):
    def __init__(self) -> None:
        super().__init__("my_inference", namespace="tomcom")
        self.beliefs = self.create_publisher(Belief, "belief", LATCHED)
        self.stamp = None
        self.create_subscription(Run, "run", self.on_run, LATCHED)

    def on_run(self, run: Run) -> None:
        if self.stamp is None:  # only now can it read the evidence
            self.create_subscription(Evidence, "evidence", self.on_evidence, LATCHED)
        if run.header.stamp != self.stamp:  # a restarted task node repeats its run
            self.stamp, self.task = run.header.stamp, parse_task(run.task)
            self.doubts = {j: 0.6 for j, aspect in enumerate(self.task.aspects) if aspect.fixed}

    def on_evidence(self, evidence: Evidence) -> None:
        for hint in self.task.hints:
            if hint.name in evidence.hints:
                self.doubts |= dict.fromkeys(hint.aspects.tolist(), 0.0)
        belief = Belief(header=evidence.header, number=evidence.number, step=evidence.step)
        for j, (aspect, truth) in enumerate(zip(self.task.aspects, evidence.state, strict=True)):
            if not aspect.known:
                values, doubt = aspect.values, self.doubts.get(j, 0.0)
                chances = [doubt / len(values) + (1 - doubt) * (each == truth) for each in values]
                belief.aspects.append(
                    AspectBelief(name=aspect.name, values=values, probabilities=chances)
                )
        self.beliefs.publish(belief)


if __name__ == "__main__":
    rclpy.init()
    try:
        rclpy.spin(MyInference())
    except (KeyboardInterrupt, ExternalShutdownException):
        pass
    except RuntimeError:
        if rclpy.ok():  # else a signal has shut ROS down in the middle of a call
            raise
