game_modules = \
  games/boxes/main.scm \
  games/cards/main.scm \
  $(addprefix games/island/, assets.scm building.scm camera.scm chart.scm economy.scm \
    main.scm noise.scm plans.scm pointer.scm scenery.scm status.scm story.scm \
    terrain.scm widgets.scm world.scm) \
  $(addprefix games/platformer/, assets.scm builder.scm controls.scm dangers.scm \
    faults.scm main.scm panel.scm prizes.scm rules.scm story.scm terrain.scm view.scm \
    world.scm) \
  games/platformer/tests/jumping.scm \
  games/starter/main.scm \
  games/starter/tests/play.scm \
  games/swarm/main.scm \
  $(addprefix games/tower-defense/, assets.scm building.scm controls.scm effects.scm \
    enemies.scm main.scm motion.scm panel.scm rules.scm scene.scm terrain.scm \
    towers.scm waves.scm widgets.scm world.scm) \
  $(addprefix games/vigil/, assets.scm effects.scm embers.scm foes.scm gifts.scm hero.scm \
    main.scm night.scm queen.scm rules.scm scene.scm skin.scm status.scm weapons.scm \
    words.scm world.scm yard.scm)

game_data = \
  $(addprefix games/island/assets/, arrive.ogg bell.ogg build.wav buildings.png \
    click.wav cloud.png cursor.png harbour.ogg icons.png logo.png lose.ogg refuse.wav \
    ship.png tiles.png win.ogg) \
  games/island/win.recording \
  $(addprefix games/platformer/assets/, ball.png beetle.png cannon.png cannon.wav \
    castle-far.png castle-near.png castle-sky.png castle-tiles.png castle.ogg caw.wav \
    checkpoint.wav click.wav coin.png coin.wav crow.png door.png door.wav flag.png \
    friend.png heart.png hero.png hurt.wav jump.wav key.png key.wav land.wav logo.png \
    lose.ogg meadow-far.png meadow-near.png meadow-sky.png meadow-tiles.png meadow.ogg \
    platform.png sign.png stomp.wav win.ogg) \
  $(addprefix games/platformer/levels/, castle.scm meadow.scm) \
  $(addprefix games/platformer/tests/, building-in-mid-air.recording \
    falling-down-the-pit.recording jumping-twice.recording) \
  games/platformer/win.recording \
  games/starter/level.scm \
  games/studio/pixel.bdf \
  $(addprefix games/tower-defense/assets/, arrow.png arrow.wav ball.png bat.png \
    battle.ogg blast.png boom.wav brute.png build.wav dragon.png frost.wav gate.png \
    goblin.png horn.ogg icons.png keep.png leak.wav logo.png lose.ogg pop.wav rat.png \
    refuse.wav sell.wav shadow.png shard.png tiles.png towers.png upgrade.wav win.ogg) \
  $(addprefix games/tower-defense/, level.scm win.recording) \
  $(addprefix games/vigil/assets/, bell.ogg boom.wav brazier.png click.wav cyrillic.bdf \
    dash.wav dawn.ogg dusk.ogg ember.wav frames.png gift.ogg golem.png ground.png hero.png \
    hex.wav hit.wav hurt.wav icons.png light.png logo.png lose.ogg motes.png moth.png \
    night.ogg props.png queen.ogg queen.png shade.png shriek.ogg skeleton.png slay.wav \
    spark.wav witch.png zap.wav) \
  $(addprefix games/vigil/, blur.glsl learnt.scm night.glsl shining.glsl win.recording)

# What the pictures, the sounds and the font are made from.
asset_sources = \
  $(addprefix games/island/sources/, art.scm sound.scm) \
  $(addprefix games/platformer/sources/, art.scm cast.scm skies.scm sound.scm tiles.scm) \
  $(addprefix games/studio/, files.scm font.scm lettering.scm music.scm paint.scm \
    palette.scm props.scm synth.scm typeface.scm) \
  $(addprefix games/tower-defense/sources/, art.scm buildings.scm cast.scm sound.scm \
    tiles.scm) \
  $(addprefix games/vigil/sources/, art.scm cast.scm cyrillic.scm ground.scm icons.scm \
    inks.scm props.scm sound.scm)

nobase_dist_pkgdata_DATA = $(game_modules) $(game_data) games/starter/.dir-locals.el
EXTRA_DIST += $(asset_sources)

# Both of these write in the source tree, where what they make is kept.
assets:
	cd $(srcdir) && $(GUILE) -L . games/studio/font.scm games/studio && \
	for script in $(filter %/art.scm %/sound.scm, $(asset_sources)); do \
	  $(GUILE) -L . $$script $${script%/sources/*}/assets || exit; \
	done

recordings: all
	@$(AM_TESTS_ENVIRONMENT) for player in $(players); do \
	  $(SCM_LOG_COMPILER) $(srcdir)/$$player \
	    $(abs_srcdir)/games/$$(basename $$player .scm)/win.recording || exit; \
	done

.PHONY: assets recordings
