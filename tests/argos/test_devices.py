"""Wheels and sensors of ARGoS experiments, against the values that ARGoS's source gives."""

import cmath
import math
import struct
import unittest
import zlib

from support.program import ProgramTest

EXPERIMENT = """\
<argos-configuration>
  <framework><experiment length="1" ticks_per_second="{ticks}" random_seed="1"/></framework>
  <controllers>
    <buzz_controller_footbot id="c">
      <actuators><differential_steering {wheels}/></actuators>
      <sensors><positioning/><differential_steering/>{sensors}</sensors>
      <params bytecode_file="a.bo"/>
    </buzz_controller_footbot>
  </controllers>
  <arena size="6,6,2" center="0,0,0.75">{arena}</arena>
  <physics_engines><dynamics2d id="d" {engine}/></physics_engines>
</argos-configuration>
"""
CAMERA = "<colored_blob_omnidirectional_camera/>"


def robot(kind="foot-bot", number=0, x=0, yaw=0, inside=""):
    return (f'<{kind} id="r{number}" rab_range="3"><body position="{x},0,0" orientation="{yaw},0,0"/>'
            f'<controller config="c"/>{inside}</{kind}>')


def box(x, height):
    return f'<box id="b" size="0.1,1,{height}" movable="false"><body position="{x},0,0"/></box>'


def light(x, y, z, intensity=1):
    return f'<light id="l" position="{x},{y},{z}" color="red" intensity="{intensity}"/>'


def png(color_type, pixel, palette=b""):
    """A picture of one pixel."""
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, color_type, 0, 0, 0))
    colors = chunk(b"PLTE", palette) if palette else b""
    pixels = chunk(b"IDAT", zlib.compress(bytes([0, *pixel])))
    return b"\x89PNG\r\n\x1a\n" + header + colors + pixels + chunk(b"IEND", b"")


class DeviceTest(ProgramTest):
    def experiment(self, step, arena=None, sensors="", wheels="", ticks=10, engine=""):
        self.write("a.bzz", f"function init() {{ t = 0 camera_enable() }} function step() {{ t = t + 1 {step} }}")
        return self.write("a.argos", EXPERIMENT.format(arena=arena or robot(), sensors=sensors, wheels=wheels,
                                                       ticks=ticks, engine=engine))

    def logged(self, step, *flags, steps=1, **parts):
        """The numbers on each line that robot 0 logs."""
        result = self.throng("run", self.experiment(step, **parts), "--steps", steps, "--threads", 1, "--quiet", *flags)
        self.assertEqual(result.stderr, "")
        return [[float(word) for word in line.split()[2:]] for line in result.stdout.splitlines() if "] 0: " in line]

    def assert_near(self, ours, theirs, delta=1e-4):
        for our, their in zip(ours, theirs, strict=True):
            self.assertAlmostEqual(our, their, delta=delta, msg=f"{ours} should be {theirs}")

    def ring(self, name, **parts):
        """Angles in degrees, and values."""
        rows = self.logged(f"foreach({name}, function(i, r) {{ log(r.angle * 180 / math.pi, ' ', r.value) }})", **parts)
        return [row[0] for row in rows], [row[1] for row in rows]


class Wheels(DeviceTest):
    SPEEDS = "log(wheels.velocity.left, ' ', wheels.velocity.right)"

    def test_a_turning_robot_moves_along_its_old_heading_one_iteration_late(self):
        step = "if(t % 7 < 4) set_wheels(4.0, 19.0) else set_wheels(12.0, -3.0) "
        step += "log(pose.position.x, ' ', pose.position.y)"
        for iterations in 10, 4:
            place, heading, last, last_rate = 0j, 0, 0j, 0
            for t, ours in enumerate(self.logged(step, steps=60, engine=f'iterations="{iterations}"'), 1):
                self.assert_near(ours, [place.real, place.imag], 1e-5)
                left, right = (0.04, 0.19) if t % 7 < 4 else (0.12, -0.03)
                velocity = cmath.rect((left + right) / 2, heading)
                rate = (right - left) / 0.14
                place += 0.1 * (velocity + (last - velocity) / iterations)
                heading += 0.1 * (rate + (last_rate - rate) / iterations)
                last, last_rate = velocity, rate

    def test_both_wheels_have_their_bias_if_either_moves(self):
        for command, speeds in ("0.0, 5.0", [1, 6]), ("5.0, 0.0", [6, 1]), ("0.0, 0.0", [0, 0]):
            rows = self.logged(f"set_wheels({command}) {self.SPEEDS}", steps=2, wheels='bias_avg="0.01"')
            self.assert_near(rows[1], speeds)

    def test_a_factor_is_drawn_for_each_command(self):
        for command in "set_wheels(5.0, 5.0)", "goto(5.0, 0.0)":
            rows = self.logged(f"if(t == 1 or t == 4) {command} {self.SPEEDS}", steps=6, wheels='factor_stddev="0.2"')
            self.assertEqual(rows[1:], [rows[1]] * 3 + [rows[4]] * 2)
            self.assertEqual(len({*rows[1], *rows[4], 5}), 5)

    def test_steering_draws_a_factor_in_every_step(self):
        rows = self.logged(f"if(t == 1) steer(1.0, 0.0) {self.SPEEDS}", steps=5, wheels='factor_stddev="0.01"')
        self.assertEqual(len({row[0] for row in rows}), 5)

    def test_noisy_wheels_resume_and_have_one_digest(self):
        name = self.experiment("if(t % 5 == id) goto(5.0, 2.0)", arena=robot() + robot(number=1, x=1),
                               wheels='factor_stddev="0.2" bias_stddev="0.01"')
        whole = self.summary(name, "--steps", 20)["digest"]
        self.assertEqual(self.summary(name, "--steps", 20, env={"THRONG_SIMD": "scalar"})["digest"], whole)
        self.throng("run", name, "--steps", 8, "--out", "run")
        self.assertIn(whole, self.throng("resume", "run", "--steps", 20, "--json").stdout)


class Heights(DeviceTest):
    def test_rays_pass_over_what_is_lower_than_they_are(self):
        step = "log(proximity[0].value > 0, ' ', neighbors.count())"
        cases = [("foot-bot", 0.055, [0, 1]), ("foot-bot", 0.065, [1, 1]), ("foot-bot", 0.105, [1, 0]),
                 ("kheperaiv", 0.013, [0, 1]), ("kheperaiv", 0.016, [1, 1]), ("kheperaiv", 0.055, [1, 1]),
                 ("kheperaiv", 0.06, [1, 0]), ("e-puck", 0.055, [0, 1]), ("e-puck", 0.08, [1, 1]),
                 ("e-puck", 0.09, [1, 0])]
        for kind, height, expected in cases:
            arena = robot(kind) + robot(kind, 1, x=1) + box(0.15, height)
            for flags in [], ["--set", "groups.robots.radio.noise=1e-9"]:  # the fast path, and the general one
                with self.subTest(kind=kind, height=height, flags=flags):
                    self.assertEqual(self.logged(step, *flags, arena=arena, sensors="<proximity/>"), [expected])

    def test_a_robot_with_its_antenna_on_top_still_hides_its_like(self):
        for kind in "kheperaiv", "e-puck":
            arena = "".join(robot(kind, number, x=number / 2) for number in range(3))
            self.assertEqual(self.logged("log(neighbors.count())", arena=arena), [[1]])


class Camera(DeviceTest):
    def distances(self, arena):
        step = "if(t == 1) set_leds(255, 0, 0) else foreach(blobs, function(i, blob) { log(blob.distance) })"
        return sorted(row[0] for row in self.logged(step, steps=2, arena=arena, sensors=CAMERA))

    def test_it_sees_a_square_along_the_worlds_axes(self):
        lights = light(0.7, 0.7, 0.1) + light(-0.78, 0, 0.1) + light(0, 0.8, 0.1)
        for yaw in 0, 45:
            self.assert_near(self.distances(robot(yaw=yaw) + lights), [78, 70 * math.sqrt(2)], 1e-3)

    def test_it_sees_up_to_twice_its_own_height(self):
        lights = light(0.2, 0, 0.25) + light(0.3, 0, 0.57) + light(0.4, 0, 0.58) + light(0.5, 0, 1)
        self.assert_near(self.distances(robot() + lights), [20, 30])

    def test_it_sees_the_near_side_and_the_beacon_of_a_robot(self):
        ring = [abs(50 - cmath.rect(9.0037, angle)) for angle in map(math.radians, (15, 45, 75))]
        self.assert_near(self.distances(robot() + robot(number=1, x=0.5)), sorted(2 * ring + [50]), 1e-2)

    def test_it_sees_a_robot_in_the_squares_corner(self):
        corner = robot(number=1).replace('position="0,0,0"', 'position="0.78,0.78,0"')
        self.assertAlmostEqual(self.distances(robot() + corner)[-1], 78 * math.sqrt(2), delta=1e-2)


class Rings(DeviceTest):
    def test_an_e_pucks_proximity(self):
        angles = [17, 50, 90, 150, -150, -90, -50, -17]
        gaps = [0.06 / math.cos(math.radians(angle)) - 0.035 for angle in angles[:2]]
        for tag, near, far in [("proximity", math.exp(-gaps[0]), math.exp(-gaps[1])),
                               ("epuck_proximity", 298.701 * gaps[0] ** 2 - 36.8961 * gaps[0] + 1.08212, 0)]:
            ours = self.ring("proximity", arena=robot("e-puck") + box(0.11, 0.2), sensors=f"<{tag}/>")
            self.assert_near(ours[0], angles)
            self.assert_near(ours[1], [near, far, 0, 0, 0, 0, far, near])

    def test_a_foot_bots_generic_proximity(self):
        _, values = self.ring("proximity", arena=robot() + box(0.2, 0.2), sensors="<proximity/>")
        self.assertEqual(len(values), 24)
        self.assertAlmostEqual(values[0], math.exp(0.085037 - 0.15 / math.cos(math.radians(7.5))), delta=1e-4)

    def test_the_generic_light_sensor(self):
        angles, values = self.ring("light", arena=robot("e-puck") + light(2, 0, 0.06, 0.5), sensors="<light/>")
        self.assert_near(angles, [22.5, 67.5, 112.5, 157.5, -157.5, -112.5, -67.5, -22.5])
        lit = [0.25 / abs(2 - cmath.rect(0.035, a)) ** 2 for a in map(math.radians, angles[:2])]
        self.assert_near(values, [*lit, 0, 0, 0, 0, *reversed(lit)], 1e-6)

    def test_only_two_sensors_can_be_generic(self):
        self.refused("run", self.experiment(""), "--set", "groups.robots.sensors.generic=[pose]", says="can be generic")


class Ground(DeviceTest):
    def test_colours_are_weighed_as_in_argos(self):
        pictures = [(png(2, [255, 0, 0]), 0.299), (png(2, [0, 255, 0]), 0.587), (png(2, [0, 0, 255]), 0.114),
                    (png(6, [255, 255, 0, 255]), 0.886), (png(3, [0], bytes([0, 255, 255])), 0.701),
                    (png(0, [51]), 0.2), (png(6, [255, 0, 0, 0]), 1)]
        floor = '<floor id="f" source="image" path="floor.png"/>'
        for picture, value in pictures:
            self.write("floor.png", picture)
            rows = self.logged("log(ground[0].value)", arena=robot("kheperaiv") + floor, sensors="<kheperaiv_ground/>")
            self.assert_near(rows[0], [value], 1e-6)

    def test_an_e_puck_has_three_sensors(self):
        rows = self.logged("log(size(ground), ' ', ground[0].offset.x, ' ', ground[0].offset.y)", arena=robot("e-puck"),
                           sensors="<ground/>")
        self.assert_near(rows[0], [3, 0.03, -0.009])


class Battery(DeviceTest):
    def reading(self, step, *flags, **parts):
        source = f"if(t == {step}) log(battery.available_charge, ' ', battery.time_left)"
        return self.logged(source, *flags, steps=step, sensors="<battery/>", **parts)[0]

    def test_it_drains_by_the_tick(self):
        for ticks in 10, 100:
            charge, time_left = self.reading(100, ticks=ticks)
            self.assertEqual(charge, 0.999)
            self.assertAlmostEqual(time_left, 99901 / ticks, delta=0.01)

    def test_each_robot_has_its_own_charge_and_drain(self):
        battery = '<battery discharge_model="time" delta="0.01" start_charge="1" full_charge="2"/>'
        arena = robot(number=1, x=1) + robot(inside=battery)
        self.assert_near(self.reading(10, arena=arena), [0.45, 9.1])
        self.assertEqual(self.reading(101, arena=arena), [0, 0])

    def test_a_drain_below_a_floats_precision_adds_up(self):
        self.assertEqual(self.reading(10000, arena=robot(inside='<battery delta="1e-8"/>'))[0], 0.9999)
        by_time = "--set", "groups.robots.body={kind: foot-bot, battery_life: 1e7}"
        self.assertEqual(self.reading(10001, *by_time)[0], 0.9999)

    def test_another_discharge_model_is_warned_of(self):
        name = self.experiment("", arena=robot(inside='<battery discharge_model="motion"/>'), sensors="<battery/>")
        self.assertIn("`motion` is not supported", self.throng("check", name).stderr)


class Ranging(DeviceTest):
    def test_a_kheperas_lidar(self):
        step = 'if (id == 0) log(size(lidar), " ", lidar[0], " ", lidar[size(lidar) / 2], " ", ' \
               'type(lidar[0]) == "integer")'
        arena = robot("kheperaiv") + robot("kheperaiv", 1, 0.5)
        for height, rays, expected in [(0.2, "", [682, 0, 90, 1]), (0.14, 'num_readings="5"', [5, 0, 0, 1])]:
            self.assertEqual(self.logged(step, arena=arena + box(1.05, height), sensors=f"<kheperaiv_lidar {rays}/>"),
                             [expected])

    def test_a_kheperas_ultrasound(self):
        step = 'log(size(ultrasound), " ", ultrasound[0].value, " ", ultrasound[2].value, " ", ultrasound[3].angle)'
        for x, value in (0.55, 0), (1.5, (1.45 - 0.0704 - 0.5) / 1.75), (2.3, 1.6796 / 1.75), (2.4, 0):
            [line] = self.logged(step, arena=robot("kheperaiv") + box(x, 0.1), sensors="<kheperaiv_ultrasound/>")
            self.assertEqual([round(number, 3) for number in line], [5, round(value, 3), 0, -1.571])

    def scans(self, commands, kind, steps):
        step = (f'{commands} var scan = distance_scanner.{kind}_range var line = "" '
                'for (i = 0, i < size(scan), i = i + 1) line = string.concat(line, " ", '
                'string.tostring(scan[i].angle), " ", string.tostring(scan[i].distance)) log(size(scan), line)')
        lines = self.logged(step, arena=robot() + box(0.25, 0.2), sensors="<footbot_distance_scanner/>", steps=steps)
        return [[(round(math.degrees(angle)), round(distance, 1))
                 for angle, distance in zip(line[1::2], line[2::2], strict=True)] for line in lines]

    def test_a_scanner_that_is_held(self):
        commands = "if (t == 1) distance_scanner.set_angle(0.1) if (t == 2) distance_scanner.disable()"
        self.assertEqual(self.scans(commands, "short", 3), [[], [(-174, -2), (6, 11.6)], []])
        self.assertEqual(self.scans("distance_scanner.set_angle(1.5)", "long", 2)[1], [(-4, -1), (176, -2)])

    def test_a_scanner_that_spins(self):
        scans = self.scans("distance_scanner.set_rpm(50)", "long", 4)
        for scan, first in zip(scans[1:], [90, 120, 150], strict=True):
            self.assertEqual([angle for angle, _ in scan], [first + 5 * i + ray for ray in (-180, 0) for i in range(6)])
        self.assertAlmostEqual(scans[3][0][1], 100 * (0.2 / math.cos(math.pi / 6) - 0.085037), delta=0.06)

    def test_noise(self):
        self.experiment("", sensors='<footbot_motor_ground noise_level="0.2"/><kheperaiv_lidar noise_level="3"/>')
        noisy = '<positioning pos_noise_range="-0.5:0.5" angle_noise_range="0:0.2"/>'
        self.write("a.argos", self.read("a.argos").replace("<positioning/>", noisy))
        self.assertIn("centred on 0", self.throng("run", "a.argos", "--out", "run").stderr)
        for setting in "ground_noise: 0.2", "noise: 0.03", "pose_noise: 0.5", "heading_noise: 0.1":
            self.assertIn(setting, self.read("run/scenario.yaml"))

    def test_noise_beyond_a_readings_range_is_cut_to_it(self):
        self.experiment("", sensors='<footbot_motor_ground noise_level="2"/>')
        noisy = '<positioning angle_noise_range="-5:5"/>'
        self.write("a.argos", self.read("a.argos").replace("<positioning/>", noisy))
        self.assertIn("cut to 3.14", self.throng("run", "a.argos", "--out", "run").stderr)
        for setting in "ground_noise: 1", "heading_noise: 3.14159":
            self.assertIn(setting, self.read("run/scenario.yaml"))


if __name__ == "__main__":
    unittest.main()
