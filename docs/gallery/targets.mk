.PHONY: gallery

PICTURE = $(BUILD)/throng render --size 660x460

gallery: all
	KEEP_PICTURES=1 $(MAKE) test-docs ONLY='first-|own-model'
	KEEP_PICTURES=1 $(MAKE) test-python ONLY='python-'
	$(PICTURE) murmuration -o docs/gallery/murmuration.png
	$(PICTURE) hunt -o docs/gallery/hunt.png --trails
	$(BUILD)/throng render --size 460 gathering-robots -o docs/gallery/robots.png --steps 300 --trails
	$(BUILD)/throng render gathering -o docs/gallery/gathering.png --size 1320 --snapshots 4 --from 100 --step 1300
	$(BUILD)/throng render --size 460 foraging -o docs/gallery/foraging.png --steps 1500 --trails --trail-steps 100
	$(BUILD)/throng sweep perception --vary fill=0.3:0.7:0.1 --vary majority=0,1 --seeds 50 \
		--out $(BUILD)/gallery-exits --force --quiet
	$(BUILD)/throng plot $(BUILD)/gallery-exits -m world.chose_black --lines -o docs/gallery/exits.png --size 660x460 \
		--title "Collective perception"
	$(PICTURE) exploration -o docs/gallery/exploration.png --steps 1200
	$(PICTURE) fleet -o docs/gallery/fleet.png --trails
	$(PICTURE) gusts -o docs/gallery/gusts.png --steps 330 --trail-steps 40
	$(PICTURE) aquarium -o docs/gallery/aquarium.png --steps 200 --trail-steps 40
	$(PICTURE) rescaling -o docs/gallery/rescaling.png --snapshots 8 --trails --join-targets --axes --theme light
	$(PICTURE) swarmalators -o docs/gallery/swarmalators.png --steps 1000 --trail-steps 20
	$(PICTURE) mill -o docs/gallery/mill.png --steps 2500 --trail-steps 50
	$(BUILD)/throng render transport -o docs/gallery/transport.png --size 1320 --seed 3 --steps 450 --snapshots 3 --tile
	$(BUILD)/throng render clustering -o docs/gallery/clustering.png --size 1320 --snapshots 3 --tile
	$(PICTURE) active -o docs/gallery/active.png
	$(PICTURE) cucker-smale -o docs/gallery/cucker-smale.png --steps 600 --trail-steps 600
	$(PICTURE) epidemic -o docs/gallery/epidemic.png --steps 250 --trail-steps 10
	$(PICTURE) leaders -o docs/gallery/leaders.png --steps 600 --trails
	$(PICTURE) physarum -o docs/gallery/physarum.png
	$(PICTURE) gray-scott -o docs/gallery/gray-scott.png
	$(PICTURE) ants -o docs/gallery/ants.png --steps 1500
	$(PICTURE) escape -o docs/gallery/escape.png --steps 30000
	$(BUILD)/throng render amoebae -o docs/gallery/amoebae.png --size 1320 --snapshots 3 --from 2000
	$(BUILD)/throng sweep vicsek --vary groups.spins.behaviors.vicsek.noise=0:6:0.5 --vary agents=40,100,400 \
		--seeds 10 --steps 500 --out $(BUILD)/gallery-sweep --force --quiet
	$(BUILD)/throng plot $(BUILD)/gallery-sweep -o docs/gallery/sweep.png --lines --size 660x460 --title Vicsek
